"""Users' files: opened as they were saved, and replaced whole or not at all."""

import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader, TextIOWrapper
from pathlib import Path
from typing import BinaryIO, NamedTuple, TextIO

from claimground.errors import InputError

MAX_CHARACTERS = 5_000_000

_MARK = "\ufeff"
_UNDECODED = re.compile("[\udc80-\udcff]")
_MOST_BYTES = 4 * MAX_CHARACTERS
_PEEK = 1024


class Text(NamedTuple):
    name: str
    content: str
    encoding: str = "utf-8"
    mark: str = ""
    """The byte-order mark, if the file had one."""

    def encode(self, content: str) -> bytes:
        """Other content, saved the way this was."""
        return (self.mark + content).encode(self.encoding)


def _encoding(head: bytes) -> str:
    import webencodings

    return str(webencodings.decode(head[:4], "utf-8")[1].codec_info.name)


@contextmanager
def reading(path: Path) -> Iterator[BufferedReader]:
    try:
        stream = path.open("rb")
    except OSError as error:
        raise InputError(
            f"cannot read {path}: {(error.strerror or 'unknown error').lower()}"
        ) from None
    with stream:
        yield stream


def fault_in(content: str) -> str | None:
    """Why decoded bytes are not text, if they are not."""
    if "\0" in content:
        return "it has NUL bytes, so it is binary or not UTF-8; save it as UTF-8 text"
    return "it is not UTF-8; save it as UTF-8" if _UNDECODED.search(content) else None


def read_text(path: Path) -> Text:
    """A whole file, or standard input for `-`."""
    if str(path) == "-":
        name, data = "<stdin>", sys.stdin.buffer.read(_MOST_BYTES + 1)
    else:
        with reading(path) as stream:
            name, data = str(path), stream.read(_MOST_BYTES + 1)
    if len(data) > _MOST_BYTES:
        raise InputError(
            f"cannot read {name}: it is over the limit of {MAX_CHARACTERS:,} characters"
        )
    encoding = _encoding(data)
    try:
        content = data.decode(encoding, "surrogateescape")
    except UnicodeDecodeError:
        content = "\udc80"
    if fault := fault_in(content):
        raise InputError(f"cannot read {name}: {fault}")
    return Text(name, content.removeprefix(_MARK), encoding, _MARK * content.startswith(_MARK))


@contextmanager
def open_lines(path: Path) -> Iterator[TextIO]:
    """A file to stream, its line ends as they are.

    Bytes that do not decode are kept, for `fault_in` to find row by row.
    """
    with reading(path) as stream:
        head = stream.peek(_PEEK)[:_PEEK]
        encoding = _encoding(head)
        if "\0" in (first := head.decode(encoding, "ignore").partition("\n")[0]):
            raise InputError(f"cannot read {path}: {fault_in(first)}")
        if head.startswith(mark := _MARK.encode(encoding)):
            stream.read(len(mark))
        errors = "surrogateescape" if encoding == "utf-8" else "replace"
        with TextIOWrapper(stream, encoding, errors, newline="") as lines:
            yield lines


@contextmanager
def writing(path: Path | None) -> Iterator[BinaryIO]:
    """Standard output, or a file that takes its place only once it is complete."""
    if path is None or str(path) == "-":
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    target = path.resolve()
    is_special = target.exists() and not target.is_file()
    draft = target if is_special else target.with_name(f".{target.name}.{os.urandom(4).hex()}.part")
    try:
        with draft.open("wb") as stream:
            if target.is_file():
                draft.chmod(target.stat().st_mode)
            yield stream
            if not is_special:  # or a power cut could leave the new name on an empty file
                stream.flush()
                os.fsync(stream.fileno())
        if not is_special:
            draft.replace(target)
    except OSError as error:
        raise InputError(
            f"cannot write {path}: {(error.strerror or 'unknown error').lower()}"
        ) from None
    finally:
        if not is_special and draft.exists():
            draft.unlink()
