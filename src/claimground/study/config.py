"""What a study is to do: `study.toml`."""

import os
import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, model_validator

from claimground.errors import InputError
from claimground.files import read_text
from claimground.llm.model import Model
from claimground.strategies.asking import STRATEGIES
from claimground.strategies.settings import Settings
from claimground.study.questions import FACT_SETS, SHIPPED
from claimground.study.validation import validated

ONE_DRAFT = ("graph", "delete-only", "verify-repair")
CORPUS_ARMS = ("no-retrieval", "vector", *ONE_DRAFT)
_PRESETS: dict[str, dict[str, Any]] = {
    "rag-oracle": {"name": "rag", "oracle": True},
    "rag-constrained-oracle": {"name": "rag-constrained", "oracle": True},
    "detectors": {"name": "baseline", "detectors": ["consistency", "entropy", "judge", "stated"]},
}
_FACT_ARMS = """baseline self-critique rag rag-oracle rag-constrained-oracle gated rerank auto
detectors""".split()


class _Table(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class _Named(_Table):
    name: str = Field(min_length=1)
    label: str = Field(min_length=1)
    """What the report calls it."""

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, given: Any) -> Any:
        table = {"name": given} if isinstance(given, str) else given
        if not isinstance(table, dict) or not isinstance(name := table.get("name"), str):
            return table
        preset = _PRESETS.get(name, {}) if cls is Arm else {}
        return {"label": name, **preset, **table, "name": preset.get("name", name)}


class Served(_Named):
    """A model, and where it is served."""

    base_url: str | None = None
    key_variable: str | None = None
    temperature: float = 0.0
    max_tokens: int = 2000
    timeout: float = 300.0
    retries: int = 2
    price: tuple[float, float] | None = None

    def connect(self, concurrency: int) -> Model:
        key = os.environ.get(self.key_variable) if self.key_variable else None
        if self.key_variable and not key:
            raise InputError(f"{self.key_variable}, the key_variable of {self.label}, is not set")
        settings = self.model_dump(exclude={"name", "label", "key_variable"})
        return Model(self.name, api_key=key, concurrency=concurrency, **settings)

    @property
    def design(self) -> dict[str, Any]:
        """What bears on its answers. The address may change from one run to the next."""
        return self.model_dump(include={"name", "temperature", "max_tokens"})


class Arm(_Named):
    """A strategy under one setting."""

    rounds: int = 2
    samples: int = 8
    sampling_temperature: float = 0.7
    passages: int = 8
    correction: str | None = None
    oracle: bool = False
    detectors: tuple[str, ...] = ()
    regenerate_uncertain: bool = False
    threshold: float | None = Field(default=None, ge=0, le=1)
    """Turns on the gate, which is calibrated on the dev half and run on the holdout."""

    @model_validator(mode="after")
    def _is_known(self) -> "Arm":
        if self.name not in (*STRATEGIES, *CORPUS_ARMS):
            names = ", ".join([*STRATEGIES, *_PRESETS, *CORPUS_ARMS])
            raise ValueError(f"unknown strategy {self.name!r}; they are {names}")
        if self.oracle and not self.name.startswith("rag"):
            raise ValueError("only rag and rag-constrained take an oracle")
        if self.is_gate and self.name not in ("gated", "auto", "composite"):
            raise ValueError("only gated, auto and composite take a threshold")
        Settings(**self.settings)
        return self

    @property
    def settings(self) -> dict[str, Any]:
        return self.model_dump(exclude={"name", "label", "oracle"}, exclude_none=True)

    @property
    def is_for_corpus(self) -> bool:
        return self.name in CORPUS_ARMS

    @property
    def is_gate(self) -> bool:
        return self.threshold is not None

    @property
    def only_detects(self) -> bool:
        return self.name == "baseline" and bool(self.detectors) and not self.regenerate_uncertain


class Config(_Table):
    title: str = "Study"
    questions: tuple[str, ...] = Field(default=FACT_SETS, min_length=1)
    models: tuple[Served, ...] = ()
    strategies: tuple[Arm, ...] = ()
    replicates: int = Field(default=1, ge=1, le=100)
    limit: int | None = Field(default=None, ge=1)
    system: str = "Answer briefly. State each value that is asked for, with its unit."
    share_calls: bool = True
    """Strategies that send the same request in one replicate get the same reply."""
    judge: Served | None = None
    corpus: str | None = None
    live: bool = False
    compute: bool = False
    concurrency: int = Field(default=4, ge=1, le=256)
    max_calls: int | None = Field(default=None, ge=0)
    max_cost: float | None = Field(default=None, ge=0)
    max_minutes: float | None = Field(default=None, gt=0)

    @model_validator(mode="after")
    def _can_be_compared(self) -> "Config":
        for entries in (self.models, self.strategies):
            labels = [each.label for each in entries]
            if twice := next((label for label in labels if labels.count(label) > 1), None):
                raise ValueError(f"{twice} is listed twice; give one of them another label")
        if len({arm.passages for arm in self.strategies if arm.name in ONE_DRAFT}) > 1:
            raise ValueError(f"{', '.join(ONE_DRAFT)} share a draft, so need the same passages")
        return self

    def arms(self, for_corpus: bool) -> Sequence[Arm]:
        """Those listed for that sort of question, or else the usual ones."""
        listed = [arm for arm in self.strategies if arm.is_for_corpus == for_corpus]
        return listed or list(map(Arm.model_validate, CORPUS_ARMS if for_corpus else _FACT_ARMS))


def read_config(path: Path | None, options: Mapping[str, Any]) -> Config:
    """The file's settings under those of the command line, of which None means not given."""
    given = {name: value for name, value in options.items() if value is not None}
    config = _in_file(path) if path else Config()
    serving = {name: given.pop(name) for name in Served.model_fields if name in given}
    for name in ("models", "strategies"):  # a label picks the file's entry, with its settings
        entries = {each.label: each.model_dump() for each in getattr(config, name)}
        given[name] = [entries.get(label, {"name": label}) for label in given.get(name, entries)]
    given["models"] = [{**model, **serving} for model in given["models"]]
    if not given["models"]:
        raise InputError("a study needs a model: give --model, or [[models]] in a config")
    return validated(Config, {**config.model_dump(), **given}, "")


def _in_file(path: Path) -> Config:
    try:
        fields = tomllib.loads(read_text(path).content)
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"cannot read {path}: it is not valid TOML: {error}") from None
    config = validated(Config, fields, str(path))

    def beside(name: str) -> str:
        return str(path.parent / Path(name).expanduser())

    questions = [name if name in SHIPPED else beside(name) for name in config.questions]
    corpus = config.corpus and beside(config.corpus)
    return config.model_copy(update={"questions": tuple(questions), "corpus": corpus})
