"""A corpus's place on a disk."""

import os
import time
from contextlib import suppress
from pathlib import Path

POINTER = "corpus.json"
_TRIES = 20


def flush(file: Path) -> None:
    """So that a power cut cannot leave its new name without its content."""
    with file.open("r+b") as stream:
        os.fsync(stream.fileno())


class Folder:
    """Files that never change, and one pointer that says which of them counts."""

    trusted_seconds = 0.0
    """For how long a pointer that has been read is taken to be the latest."""

    def __init__(self, name: str, address: str, path: Path) -> None:
        self.name = name
        """As the user wrote it."""
        self.address = address
        self.path = path
        """Where its files are read and written on this machine."""

    def pointer(self) -> bytes | None:
        try:
            return (self.path / POINTER).read_bytes()
        except (FileNotFoundError, NotADirectoryError):
            return None

    def fetch(self, name: str) -> Path:
        """Raises `FileNotFoundError` if an update has removed the file."""
        return (self.path / name).resolve(strict=True)

    def publish(self, draft: Path, name: str, pointer: bytes, expected: bytes | None) -> bool:
        """Stores the draft as `name` and points to it, unless the pointer is not as `expected`."""
        note = self.path / f"{POINTER}.part"
        note.write_bytes(pointer)
        flush(note)
        flush(draft)
        if self.pointer() != expected:
            return False
        draft.replace(self.path / name)
        for _ in range(_TRIES):
            with suppress(PermissionError):  # Windows refuses while someone reads the pointer
                note.replace(self.path / POINTER)
                return True
            time.sleep(0.05)
        raise PermissionError(f"{POINTER} cannot be replaced")

    def names(self) -> list[str]:
        return [file.name for file in self.path.glob("corpus.*")]

    def delete(self, name: str) -> None:
        with suppress(OSError):  # Windows refuses while it is open, so a later update tries again
            (self.path / name).unlink()
