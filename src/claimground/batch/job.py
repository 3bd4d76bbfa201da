"""A check or a fix with all its settings, which can be made again in another process."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from claimground.api import Verifier
from claimground.batch.rows import Row
from claimground.batch.waivers import Waiver, waive
from claimground.claims import Report
from claimground.errors import InputError, Unavailable


@dataclass
class Job:
    settings: Mapping[str, Any]
    """The arguments of `Verifier`."""
    question: str | None = None
    """For the rows that have none."""
    fixing: Mapping[str, Any] | None = None
    """The arguments of `fix`, or None to check."""
    waivers: Sequence[Waiver] = ()
    folder: Path = Path()
    """What the rows' files are relative to."""

    def __post_init__(self) -> None:
        self.settings = dict(self.settings)
        for name in {"sources", "kinds"} & set(self.settings):  # they are read more than once
            self.settings[name] = tuple(self.settings[name])
        if isinstance(location := self.settings.get("corpus"), str | os.PathLike):
            from claimground.documents.corpus import Corpus

            self.settings["corpus"] = Corpus(location)
        self.folder = self.folder.absolute()
        self.verifier = Verifier(**self.settings)

    @cached_property
    def basis(self) -> dict[str, str]:
        """What the reports rest on, beside the settings."""
        from importlib import metadata

        corpus = self.settings.get("corpus")
        return {
            **self.verifier.basis,
            "corpus": corpus.version() if corpus else "",
            "release": metadata.version("claimground"),
        }

    def __call__(self, row: Row) -> Report:
        asked: dict[str, Any] = {
            "question": row.question or self.question,
            "contexts": row.contexts,
        }
        if self.waivers:
            row = row._replace(file=os.path.normpath(self.folder / row.file))
        review = partial(waive, self.waivers, row)
        if self.fixing is None:
            return review(self.verifier.check(row.answer, **asked))
        return self.verifier.fix(row.answer, **asked, **self.fixing, review=review)

    def in_batch(self, row: Row) -> Report:
        """Whatever goes wrong with one row is its report, so that the other rows still run."""
        try:
            report = Report(error=row.error) if row.error else self(row)
        except Unavailable:
            raise
        except InputError as error:
            report = Report(error=str(error))
        except Exception as error:
            report = Report(error=f"claimground failed on this text ({type(error).__name__})")
        return replace(report, id=row.id, extra=row.extra)

    def __reduce__(self) -> tuple[Any, ...]:
        settings = dict(self.settings)
        if self.verifier.model:
            from claimground.batch.lending import Borrowed

            settings["model"] = Borrowed(self.verifier.model)
        return _again, (self.basis, settings, self.question, self.fixing, self.waivers, self.folder)


def _again(basis: Mapping[str, str], *arguments: Any) -> Job:
    job = Job(*arguments)
    if differing := ", ".join(sorted({name for name, _ in basis.items() ^ job.basis.items()})):
        import platform

        raise InputError(
            f"the worker on {platform.node()} has other references ({differing});"
            " give every node the same release, plug-ins, CLAIMGROUND_HOME and corpus"
        )
    return job
