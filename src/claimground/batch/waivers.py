"""Flags that someone has accepted, each with the reason why."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from fnmatch import fnmatch
from glob import escape
from pathlib import Path
from typing import Any

from claimground.batch.rows import Row
from claimground.claims import Claim, Report
from claimground.errors import InputError
from claimground.files import read_text

FILE = Path("claimground-waivers.toml")
_VERSION = "1"


@dataclass(frozen=True, slots=True)
class Waiver:
    """It covers the flags on `stated`. Each other field that is given narrows that."""

    stated: str
    reason: str
    file: str | None = None
    """An absolute path, or a pattern of them."""
    id: str | None = None
    subject: str | None = None
    kind: str | None = None

    def __post_init__(self) -> None:
        for name in ("stated", "reason"):
            if not getattr(self, name).strip():
                raise InputError(f"a waiver must give its `{name}`")

    def covers(self, claim: Claim, row: Row) -> bool:
        return (
            self.stated.split() == claim.stated.split()
            and self.kind in (None, claim.kind)
            and self.id in (None, str(row.id))
            and (self.subject is None or self.subject.lower() == (claim.subject or "").lower())
            and (self.file is None or fnmatch(row.file, self.file))
        )


def waive(waivers: Sequence[Waiver], row: Row, report: Report) -> Report:
    def reviewed(claim: Claim) -> Claim:
        waiver = next((each for each in waivers if claim.flagged and each.covers(claim, row)), None)
        return replace(claim, waived=waiver.reason, correction=None, held=None) if waiver else claim

    return replace(report, claims=tuple(map(reviewed, report.claims))) if waivers else report


def read_waivers(path: Path) -> tuple[Waiver, ...]:
    import tomllib

    try:
        content = tomllib.loads(read_text(path).content)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"cannot read {path}: it is not valid TOML: {error}") from None
    if (version := str(content.pop("version", _VERSION))) != _VERSION:
        raise InputError(f"{path} has version {version}, which needs a newer claimground")
    entries = content.pop("waiver", [])
    if content or not isinstance(entries, list):
        raise InputError(f"cannot read {path}: each waiver must stand under a line [[waiver]]")
    waivers = []
    for number, entry in enumerate(entries, 1):
        try:
            waivers.append(_waiver(entry, path.absolute().parent))
        except InputError as error:
            raise InputError(f"cannot read {path}: waiver {number}: {error}") from None
    return tuple(waivers)


def _waiver(entry: Any, folder: Path) -> Waiver:
    names = [each.name for each in fields(Waiver)]
    if not isinstance(entry, dict) or not set(entry) <= set(names):
        raise InputError(f"its keys must be among {', '.join(names)}")
    if isinstance(entry.get("id"), int):
        entry["id"] = str(entry["id"])
    if other := next((name for name, value in entry.items() if not isinstance(value, str)), None):
        raise InputError(f"its `{other}` must be in quotes")
    if "file" in entry:  # only * is special
        entry["file"] = escape(os.path.normpath(folder / entry["file"])).replace("[*]", "*")
    return Waiver(**{"stated": "", "reason": "", **entry})
