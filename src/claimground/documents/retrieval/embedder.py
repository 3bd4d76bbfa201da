"""Text as a vector, from a sentence-embedding model on ONNX Runtime."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from claimground.documents.models import model_files, open_session, require
from claimground.errors import Unavailable

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_MOST_TOKENS = 256


def embedder_files(model: str) -> list[Path]:
    return model_files(model, "onnx/model_quantized.onnx", "tokenizer.json")


class Embedder:
    def __init__(self, model: str) -> None:
        require("onnxruntime")
        tokenizers = require("tokenizers")
        weights, vocabulary = embedder_files(model)
        try:
            self._tokenizer = tokenizers.Tokenizer.from_file(str(vocabulary)).compile()
            self._session = open_session(str(weights))
        except Exception as error:  # neither library has a base class for its errors
            raise Unavailable(
                f"cannot load {model}; delete {weights.parent.parent} if it is a damaged download"
            ) from error
        self._inputs = [each.name for each in self._session.get_inputs()]

    def __call__(self, text: str) -> "NDArray[np.float32]":
        """One text at a time: in a batch, 8-bit arithmetic would let each text sway the others."""
        import numpy as np

        text = text[: 20 * _MOST_TOKENS].encode("utf-8", "replace").decode()
        *tokens, closer = self._tokenizer.encode(text, padding=None, truncation=None).ids
        ids = np.array([[*tokens[: _MOST_TOKENS - 1], closer]], dtype=np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids)}
        inputs = {name: known.get(name, np.zeros_like(ids)) for name in self._inputs}
        vector = self._session.run(None, inputs)[0][0].mean(axis=0)
        return np.asarray(vector / np.linalg.norm(vector), dtype=np.float32)


embedder = cache(Embedder)
