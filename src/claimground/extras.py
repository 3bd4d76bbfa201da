"""What to say when an optional part is not installed."""

from collections.abc import Iterator
from contextlib import contextmanager

from claimground.errors import Unavailable


def how_to_install(extra: str) -> str:
    return f'run pip install ".[{extra}]" in claimground\'s folder'


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Wraps the imports of an extra's libraries."""
    try:
        yield
    except ImportError as error:
        missing = (error.name or "a library").partition(".")[0]
        raise Unavailable(f"{missing} is not installed: {how_to_install(extra)}") from None
