"""Serve SmolLM2-360M-Instruct with Ollama, in an environment of its own.

    python benchmarks/small_model.py FOLDER [PORT]

The first run makes the environment in FOLDER with micromamba, downloads the model and converts it
to 8 bits. The server then answers as smollm2-360m at http://127.0.0.1:PORT/v1 (8080), on one
thread. conda-forge's llama.cpp would serve too, but is built without AVX and takes longer.
"""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
PACKAGES = ["gguf", "huggingface-hub", "ml-dtypes", "safetensors"]


def convert(target):
    """llama.cpp's own converter needs PyTorch and is not in its package."""
    import gguf
    import ml_dtypes  # noqa: F401  (teaches NumPy bfloat16)
    from huggingface_hub import snapshot_download
    from safetensors.numpy import load_file

    folder = Path(snapshot_download(MODEL, allow_patterns=["*.json", "*.safetensors"]))
    config = json.loads((folder / "config.json").read_text())
    tokenizer = json.loads((folder / "tokenizer.json").read_text())
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads["q_proj"])
    writer.add_head_count_kv(heads["k_proj"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

    tokens = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    kinds = {True: gguf.TokenType.CONTROL, False: gguf.TokenType.NORMAL}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([kinds[token in special] for token in tokens])
    writer.add_add_bos_token(False)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, stored in load_file(folder / "model.safetensors").items():
        weights = stored.astype("float32")
        if count := heads.get(name.split(".")[-2]):  # llama.cpp interleaves the rotary halves
            halves = weights.reshape(count, 2, -1, weights.shape[1])
            weights = halves.swapaxes(1, 2).reshape(weights.shape)
        form = gguf.GGMLQuantizationType["Q8_0" if weights.ndim == 2 else "F32"]
        new_name = names.get_name(name, try_suffixes=[".weight"])
        writer.add_tensor(new_name, gguf.quantize(weights, form), raw_dtype=form)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def serve(folder, port="8080"):
    folder = Path(folder).resolve()
    weights, tools = folder / "model.gguf", folder / "ollama" / "bin"
    if not tools.exists():
        create = ["micromamba", "create", "-qy", "-p", tools.parent, "-c", "conda-forge"]
        subprocess.run([*create, "ollama=*=cpu*", "python=3.12", "pip"], check=True)
    if not weights.exists():
        subprocess.run([tools / "python", "-m", "pip", "install", "-q", *PACKAGES], check=True)
        subprocess.run([tools / "python", __file__, "--convert", folder / "part"], check=True)
        (folder / "part").rename(weights)
    (folder / "Modelfile").write_text(f"FROM {weights}\nPARAMETER num_thread 1\n")
    os.environ.update(HOME=str(folder), OLLAMA_HOST=f"127.0.0.1:{port}", OLLAMA_NO_CLOUD="1")
    os.environ.update(OLLAMA_NUM_PARALLEL="12", OLLAMA_CONTEXT_LENGTH="2048")
    with subprocess.Popen([tools / "ollama", "serve"]) as server:
        add = [tools / "ollama", "create", "smollm2-360m", "-f", folder / "Modelfile"]
        while server.poll() is None and subprocess.run(add, check=False).returncode:
            time.sleep(1)


if __name__ == "__main__":
    convert(sys.argv[2]) if sys.argv[1] == "--convert" else serve(*sys.argv[1:])
