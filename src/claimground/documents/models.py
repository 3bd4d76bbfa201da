"""The local models: their first download, and the libraries that run them."""

import importlib
import os
import sys
from contextlib import redirect_stdout, suppress
from pathlib import Path
from types import ModuleType
from typing import Any

from claimground.errors import Unavailable
from claimground.extras import needing
from claimground.home import cache_dir

_CPU = "CPUExecutionProvider"
# Named one by one, because ONNX Runtime also offers a provider that calls a remote service.
_GPUS = ("CUDAExecutionProvider", "MIGraphXExecutionProvider", "ROCMExecutionProvider")


def require(module: str) -> ModuleType:
    """Imports a library of the `documents` extra."""
    # Both libraries report usage to their makers unless these are set before they load.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    with needing("documents"):
        return importlib.import_module(module)


def model_files(model: str, *names: str) -> list[Path]:
    """Files of a model in a folder or on the Hugging Face hub, downloaded only the first time."""
    if Path(model).is_dir():
        paths = [Path(model, name) for name in names]
        if missing := next((path for path in paths if not path.is_file()), None):
            raise Unavailable(f"the model in {model} has no {missing.relative_to(model)}")
        return paths
    folder = Path(os.environ.get("CLAIMGROUND_MODELS") or cache_dir() / "models")
    # The hub's documented layout is read here, as importing its client takes longer than a search.
    own = folder / f"models--{model.replace('/', '--')}"
    with suppress(OSError, ValueError):
        snapshot = own / "snapshots" / (own / "refs/main").read_text("ascii").strip()
        if all((snapshot / name).is_file() for name in names):
            return [snapshot / name for name in names]
    hub = require("huggingface_hub")
    try:
        print(f"claimground: downloading {model} from Hugging Face, once", file=sys.stderr)
        return [
            Path(hub.hf_hub_download(model, name, cache_dir=folder, token=False)) for name in names
        ]
    except Exception as error:  # the hub passes on whatever its HTTP library raises
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        raise Unavailable(f"cannot download {model}: {cause}") from None


def open_session(model: str | bytes) -> Any:
    """A model's file or graph, on a GPU if ONNX Runtime has one that starts, else on the CPU."""
    runtime = require("onnxruntime")
    gpus = [name for name in _GPUS if name in runtime.get_available_providers()]
    if gpus and os.environ.get("CLAIMGROUND_DEVICE", "").lower() != "cpu":
        try:
            with redirect_stdout(sys.stderr):  # it prints what it cannot find
                runtime.preload_dlls()  # CUDA's libraries, if pip installed them
            return runtime.InferenceSession(
                model, _session_options(), [gpus[0], _CPU], enable_fallback=False
            )
        except Exception:  # it has no base class for its errors
            print("claimground: the GPU did not start, so the CPU is used", file=sys.stderr)
    return runtime.InferenceSession(model, _session_options(), [_CPU])


def _session_options() -> Any:
    """ONNX Runtime's options: quiet, on `CLAIMGROUND_THREADS` threads or else every core."""
    runtime = require("onnxruntime")
    runtime.disable_telemetry_events()
    options = runtime.SessionOptions()
    options.log_severity_level = 3
    threads = os.environ.get("CLAIMGROUND_THREADS", "")
    options.intra_op_num_threads = int(threads) if threads.isdecimal() else 0
    # Threads that spin between calls would starve the Python code that prepares the next one.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return options
