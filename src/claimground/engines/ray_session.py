"""Start or join Ray, without the outside calls and open ports that are its defaults."""

import logging
import os
import secrets
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from unittest import mock
from urllib.parse import urlsplit

from claimground.errors import Unavailable
from claimground.extras import needing

_PATIENCE = 10.0  # seconds
_SETTINGS = {
    # On any system, this keeps Ray on loopback, and from asking for a route to 8.8.8.8.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    # Under `uv run`, Ray would send the whole working folder to the cluster.
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
}


@contextmanager
def kept_private() -> Iterator[None]:
    """Holds for the Ray processes that are started inside the block."""
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"  # it is read again during each job
    with mock.patch.dict(os.environ, _SETTINGS):
        os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
        with needing("ray"):
            import ray.data  # noqa: F401
        with (
            # Even with the dashboard and the statistics off, Ray starts the dashboard's server,
            # which then calls the cloud providers' metadata addresses. No setting prevents that.
            mock.patch("ray._private.node.Node.start_api_server"),
            # It would announce a worker's death on standard output, among the results.
            mock.patch("ray._private.worker.listen_error_messages"),
            # For a caller who has imported Ray already.
            mock.patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False),
        ):
            yield


@contextmanager
def ray_session(cores: int | None) -> Iterator[None]:
    """The caller's own session, or the cluster at `RAY_ADDRESS`, or a new local instance."""
    with kept_private():
        import ray

        is_ours, address = not ray.is_initialized(), os.environ.get("RAY_ADDRESS") or "local"
        if is_ours and address == "local":  # or Ray would store a token in the home folder
            os.environ.setdefault("RAY_AUTH_TOKEN", secrets.token_hex())
        try:
            if is_ours:
                _knock(address)
                ray.init(
                    address,
                    num_cpus=cores if address == "local" else None,
                    include_dashboard=False,
                    log_to_driver=False,
                    logging_level=logging.CRITICAL,
                )
                logging.getLogger("ray.data").setLevel(logging.CRITICAL)
        except Exception as error:  # Ray raises the bare class when its start times out
            raise Unavailable(f"cannot use Ray at {address}: {gist(error)}") from None
    try:
        yield
    finally:
        if is_ours:
            ray.shutdown()


def _knock(address: str) -> None:
    """Ray would go on trying a wrong address for many minutes."""
    if address not in ("local", "auto"):
        if "://" in address or not (place := urlsplit(f"//{address}")).port:
            raise ValueError("RAY_ADDRESS must be auto, or the head node's HOST:PORT")
        socket.create_connection((place.hostname, place.port), _PATIENCE).close()


def gist(error: Exception) -> str:
    cause = getattr(error, "cause", None) or error
    return str(cause).strip().partition("\n")[0] or type(cause).__name__
