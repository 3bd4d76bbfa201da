"""Cut a draft into statements, with no model."""

import re
from collections.abc import Iterator
from itertools import islice, pairwise

from claimground.documents.sentences import sentences
from claimground.documents.statements import cues
from claimground.documents.statements.carrying import last_period, stand_alone
from claimground.documents.statements.statement import Statement
from claimground.text.layout import MAX_SENTENCE, Block, Layout, Role
from claimground.text.markup import reduce_markup
from claimground.text.plain import Span

# Only where each side is a clause with a subject of its own.
_CLAUSE_JOINT = re.compile(r";\s(?!and |or )|, (?:while|whereas) (?!\w+ing\b)(?=the |[A-Z])")
# What is carried into many statements is kept short, so that the time stays linear.
_LONGEST_TOPIC = 200  # characters of a heading, a label or the question
_MOST_HEADINGS = 6
_SHORTEST_CLAUSE = 4  # words
# A dollar sign that opens no formula, and so must outlive the markup.
_PRICE = re.compile(r"\\?\$(?=\d[\d,.]*+(?! ?[\\^_$]))")
# What an earlier `fix` added.
_MARK = re.compile(
    r"\[(?:not found in the sources|(?:disputed|sources differ|the sources do say|source"
    r"|inferred from): [^][\n]*)\]"
)


def split_draft(draft: str, question: str = "") -> list[Statement]:
    """`question` is what the draft answers."""
    masked = _PRICE.sub(lambda found: "\u200b¤"[-len(found[0]) :], draft)
    plain = reduce_markup(_MARK.sub(lambda found: " " * len(found[0]), masked))
    text = plain.text.replace("¤", "$")
    statements: list[Statement] = []
    before = period = ""
    topic = question if len(question) <= _LONGEST_TOPIC else ""  # or it holds a whole text
    for block, end in _paragraphs(text):
        headings = list(islice(_headings(text, block), _MOST_HEADINGS))
        for span in _assertions(text, block, end):
            written = " ".join(text[slice(*span)].split())
            if block.role is Role.CELL:
                labels = [_topic(text, label) for label in reversed(block.labels)]
                written = f"{', '.join(labels)}: {written}"
            gap = cues.gap_topic(written)
            bare = written if gap else cues.without_framing(written)
            if not gap and (cues.is_chatter(written) or not _says_something(bare)):
                continue
            worded = bare if gap else stand_alone(bare, before, period, headings)
            statements.append(
                Statement(
                    _whole(draft, plain.span(*span)),
                    worded,
                    setting=". ".join(filter(None, [topic, *headings[::-1], period, before])),
                    is_causal=not gap and cues.is_causal(written),
                    gap=gap,
                    edition=_edition([written, worded, *headings]),
                    is_conclusion=cues.is_conclusion(written),
                )
            )
            before, period = worded, last_period(worded) or period
    return statements


def _paragraphs(text: str) -> list[tuple[Block, int]]:
    """Each block and its end. A line that was wrapped in mid-sentence runs on."""
    joined: list[tuple[Block, int]] = []
    for block in Layout(text).all_blocks():
        if joined and block.role in (Role.PROSE, Role.HEADING):
            last, end = joined[-1]
            is_next_line = re.fullmatch(r" *\n[ >]*", text[end : block.start])
            is_cut = text[end - 1] not in ".!?:" and (
                text[block.start].islower() or end - text.rfind("\n", 0, end) > 60
            )
            is_titled = text.endswith("# ", 0, last.start) or not text[block.start].islower()
            if is_next_line and last.role is Role.HEADING and not is_titled:
                last.role = Role.PROSE  # a short first line, which only looked like a title
            if is_next_line and is_cut and last.role in (Role.PROSE, Role.ITEM):
                joined[-1] = last, block.end
                continue
        joined.append((block, block.end))
    return joined


def _headings(text: str, block: Block) -> Iterator[str]:
    """The headings and lead-ins above it, innermost first."""
    while block.parent:
        block = block.parent
        if block.role is not Role.PROSE or text.endswith(":", 0, block.end):
            yield _topic(text, block).rstrip(":")


def _topic(text: str, block: Block) -> str:
    return text[max(block.start, block.end - _LONGEST_TOPIC) : block.end]


def _assertions(text: str, block: Block, end: int) -> Iterator[Span]:
    if block.role is Role.CELL:
        if block.labels and block.end > block.start and block is not _row_name(block):
            is_short = end - block.start <= MAX_SENTENCE
            yield from [(block.start, end)] if is_short else sentences(text, block.start, end)
    elif block.role is not Role.LABEL and not _is_heading(text, block):
        for start, stop in sentences(text, block.start, end):
            if text[stop - 1] != ":" or cues.has_figure(text[start:stop]):
                yield from _clauses(text, start, stop)


def _is_heading(text: str, block: Block) -> bool:
    """A draft that is one short line is a claim that lacks its full stop."""
    is_alone = not block.previous and text.strip() == text[block.start : block.end]
    return block.role is Role.HEADING and not is_alone


def _row_name(cell: Block) -> Block | None:
    return cell.row[0] if len(cell.row) > 1 and len(cell.row[-1].labels) > 1 else None


def _clauses(text: str, start: int, end: int) -> list[Span]:
    joints = [at for found in _CLAUSE_JOINT.finditer(text, start, end) for at in found.span()]
    spans = list(pairwise([start, *joints, end]))[::2]
    parts = [text[slice(*span)] for span in spans]
    are_whole = all(
        len(part.split()) >= _SHORTEST_CLAUSE and part.count("(") == part.count(")")
        for part in parts
    )
    return spans if are_whole and len(spans) == 2 else [(start, end)]


def _says_something(sentence: str) -> bool:
    return bool(re.search(r"[^\W\d]", sentence)) and (
        len(sentence.split()) > 1 or not sentence.isascii()
    )


def _edition(texts: list[str]) -> str | None:
    """None where two are named, since they are then compared."""
    named = {date for text in texts for date in cues.editions(text).values()}
    return named.pop() if len(named) == 1 else None


def _whole(draft: str, span: Span) -> Span:
    """Widened over the emphasis that opens or closes at its edge."""
    start, end = span
    while start and draft[start - 1] in "*_":
        start -= 1
    while draft[end : end + 1] in ("*", "_"):
        end += 1
    return start, end
