"""The finished rows of a run, kept beside its output so that the run can go on after a kill."""

import hashlib
import json
import os
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import filelock

from claimground.errors import InputError

_FORMAT = 1
_SECONDS_BETWEEN_SAVES = 0.5


def fingerprint(files: Iterable[Path], settings: Any) -> str:
    """Equal only for the same content and settings."""
    digest = hashlib.sha256(json.dumps(settings, sort_keys=True, default=str).encode())
    for file in files:
        content = os.urandom(32)  # for a pipe, which cannot be read twice
        with suppress(OSError):
            if file.is_file():
                with file.open("rb") as stream:
                    content = hashlib.file_digest(stream, "sha256").digest()
        digest.update(os.fsencode(file) + content)
    return digest.hexdigest()


class Journal:
    """Lines are appended to one file, and another says how much of it is safely on the disk."""

    def __init__(self, folder: Path, run: str) -> None:
        self.path, self._progress, self._run = folder / "rows", folder / "progress.json", run
        self.path.touch()
        saved = self._saved()
        is_same = saved.get("run") == run and saved["bytes"] <= self.path.stat().st_size
        self.was_dropped = bool(saved) and not is_same
        if not is_same:
            self._progress.unlink(missing_ok=True)
            saved = {"rows": 0, "bytes": 0, "summary": {}}
        self.rows: int = saved["rows"]
        self.summary: dict[str, int] = saved["summary"]
        """The caller's counts over those rows."""
        os.truncate(self.path, saved["bytes"])

    def _saved(self) -> dict[str, Any]:
        try:
            saved: dict[str, Any] = json.loads(self._progress.read_bytes())
        except (FileNotFoundError, ValueError):
            return {}
        if saved["format"] > _FORMAT:
            raise InputError(
                f"{self.path.parent} was left by a newer claimground; use that, or delete it"
            )
        return saved

    def extend(self, lines: Iterable[bytes], summary: dict[str, int]) -> None:
        """Whenever a line comes, `summary` must have counted it."""
        rows, due = self.rows, 0.0
        with self.path.open("ab") as stream:

            def save() -> None:
                stream.flush()
                os.fsync(stream.fileno())
                progress = {"rows": rows, "bytes": stream.tell(), "summary": summary}
                draft = self._progress.with_suffix(".new")
                draft.write_text(json.dumps({"format": _FORMAT, "run": self._run, **progress}))
                draft.replace(self._progress)
                self.rows = rows

            for line in lines:
                stream.write(line)
                rows += 1
                if time.monotonic() >= due:
                    save()
                    due = time.monotonic() + _SECONDS_BETWEEN_SAVES
            save()

    def become(self, target: Path) -> None:
        if target.exists():
            shutil.copymode(target, self.path)
        self.path.replace(target.resolve())


@contextmanager
def journal_of(target: Path, run: str) -> Iterator[Journal]:
    """It is removed once the block has ended well, or if it holds nothing."""
    folder, journal = Path(f"{target.resolve()}.part"), None
    try:
        folder.mkdir(exist_ok=True)
        with filelock.FileLock(folder / "lock", timeout=0):
            journal = Journal(folder, run)
            try:
                yield journal
                journal.rows = 0
            finally:
                if not journal.rows:
                    _remove(folder)
        with suppress(OSError):
            folder.rmdir()
    except filelock.Timeout:
        raise InputError(f"cannot write {target}: another run is writing it") from None
    except OSError as error:
        kept = "; it resumes when it is run again" if journal and journal.rows else ""
        cause = (error.strerror or "unknown error").lower()
        raise InputError(f"cannot write {target}: {cause}{kept}") from None


def _remove(folder: Path) -> None:
    for name in ("progress.json", "progress.new", "rows", "lock"):
        with suppress(OSError):  # Windows keeps the lock until it is released
            (folder / name).unlink()
    with suppress(OSError):
        folder.rmdir()
