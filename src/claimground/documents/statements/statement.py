"""One claim of a draft."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Statement:
    span: tuple[int, int]
    """Where its words stand in the draft."""
    text: str
    """The claim in plain text, worded so that it stands alone."""
    setting: str = ""
    """What it may leave unsaid: the question, its headings, the last period and statement."""
    is_causal: bool = False
    gap: str | None = None
    """The topic, if the claim is that the sources say nothing on it."""
    edition: str | None = None
    """The date of the document that it is credited to: `2024-12` for "the December 2024 report"."""
    is_conclusion: bool = False
    """The draft presents it as following from what came before."""


Splitter = Callable[[str, str], Sequence[Statement]]
"""Takes a draft and the question that it answers."""
