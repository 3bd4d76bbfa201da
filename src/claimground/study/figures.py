"""The report's figures, as SVG. Each is drawn from a table's rows, with a panel to a model."""

import warnings
from base64 import b64encode
from collections.abc import Callable, Sequence
from io import BytesIO
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from claimground.study.groups import grouped
from claimground.study.results import POOLED
from claimground.study.tables.table import Row

Draw = Callable[[Axes, Sequence[Row]], None]

_WIDTH = 9.6  # inches
_OUTCOMES = {"correct": "#2a7f8e", "wrong": "#d1603d", "no_commit": "#c9ced6"}
_LINES = "#44546a #d1603d #2a7f8e #e0a030 #8661b1 #5a9e4b #c45b97 #7fb5e0 #8c6d4f #999999".split()
_SHADES = LinearSegmentedColormap.from_list("errors", ["#f7f1ec", _OUTCOMES["wrong"]])
_STYLE: Any = {
    "font.size": 10,
    "font.family": "sans-serif",
    "font.sans-serif": ["Helvetica", "Arial", "DejaVu Sans"],
    "text.parse_math": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "claimground",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#9aa3af",
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "axes.titlelocation": "left",
    "axes.prop_cycle": f"cycler(color={_LINES})",
    "legend.frameon": False,
}


def picture(draw: Draw, rows: Sequence[Row], height: float) -> str:
    """A `data:` address, or nothing if there are no rows."""
    panels = grouped((row for row in rows if row["model"] != POOLED), lambda row: row["model"])
    if not panels:
        return ""
    across = min(2, len(panels))
    down = -(-len(panels) // across)
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # of glyphs, which the browser supplies
        figure = Figure((_WIDTH, height * down), layout="constrained")
        handles: dict[str, Any] = {}
        for turn, (model, own) in enumerate(panels.items(), 1):
            draw(axes := figure.add_subplot(down, across, turn, title=model), own)
            handles |= dict(zip(*axes.get_legend_handles_labels()[::-1], strict=True))
        if handles:
            figure.legend(list(handles.values()), list(handles), loc="outside right upper")
        figure.savefig(stream := BytesIO(), format="svg", metadata={"Date": None})
    return "data:image/svg+xml;base64," + b64encode(stream.getvalue()).decode()


def outcome_bars(axes: Axes, rows: Sequence[Row]) -> None:
    places, left = range(len(rows)), [0.0] * len(rows)
    for outcome, colour in _OUTCOMES.items():
        widths = [row[outcome] / row["answers"] for row in rows]
        bars = axes.barh(places, widths, 0.7, left, color=colour, label=outcome.replace("_", "-"))
        texts = [f"{width:.0%}" * (width >= 0.06) for width in widths]
        ink = "#333" if outcome == "no_commit" else "white"
        axes.bar_label(bars, texts, label_type="center", color=ink, fontsize=9)
        left = [start + width for start, width in zip(left, widths, strict=True)]
    is_even = len({row["answers"] for row in rows}) == 1
    labels = [row["strategy"] + f" (n = {row['answers']:,})" * (not is_even) for row in rows]
    axes.set_yticks(places, labels)
    axes.set(xlim=(0, 1), ylim=(len(rows) - 0.5, -0.5), xticks=[])
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def error_map(axes: Axes, rows: Sequence[Row]) -> None:
    kinds, strata = (sorted({row[name] for row in rows}) for name in ("kind", "stratum"))
    grid = [[float("nan")] * len(strata) for _ in kinds]
    for row in rows:
        if (rate := row["error_given_commitment"]).total:
            down, along = kinds.index(row["kind"]), strata.index(row["stratum"])
            grid[down][along] = rate.value
            ink, text = "white" if rate.value > 0.7 else "#222", f"{rate.hits} of {rate.total}"
            axes.text(along + 0.5, down + 0.5, text, ha="center", va="center", color=ink, size=9)
    axes.pcolormesh(grid, cmap=_SHADES, vmin=0, vmax=1, edgecolors="white", linewidth=2)
    axes.set_xticks([at + 0.5 for at in range(len(strata))], strata)
    axes.set_yticks([at + 0.5 for at in range(len(kinds))], [k.replace("_", " ") for k in kinds])
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)


def rarity_lines(axes: Axes, rows: Sequence[Row]) -> None:
    strata = sorted({row["stratum"] for row in rows})
    lines = grouped(rows, lambda row: row["strategy"])
    for turn, (strategy, own) in enumerate(lines.items()):
        aside = 0.2 * (turn / len(lines) - 0.5)  # so that equal lines do not hide each other
        places = [strata.index(row["stratum"]) + aside for row in own]
        axes.plot(places, [row["itt_error"].value for row in own], "o-", label=strategy)
    axes.set_xticks(range(len(strata)), strata)
    _percentages(axes, "intention-to-treat error")


def cost_points(axes: Axes, rows: Sequence[Row]) -> None:
    for row in rows:
        rate = row["itt_error"]
        whiskers = [[abs(end - rate.value)] for end in rate.interval]
        axes.errorbar(row["calls"], rate.value, whiskers, fmt="o", label=row["strategy"])
    axes.set(xlabel="model calls an answer", xlim=(0, None))
    _percentages(axes, "intention-to-treat error")


def reliability_curves(axes: Axes, rows: Sequence[Row]) -> None:
    axes.plot([0, 1], [0, 1], ":", color="#9aa3af")
    most = max(row["answers"] for row in rows)
    for signal, own in grouped(rows, lambda row: row["signal"]).items():
        said, found = ([row[name] for row in own] for name in ("confidence", "share_correct"))
        (line,) = axes.plot(said, found, label=signal, alpha=0.8)
        sizes = [12 + 160 * row["answers"] / most for row in own]
        axes.scatter(said, found, s=sizes, color=line.get_color(), alpha=0.6, clip_on=False)
    axes.set(xlabel="confidence", xlim=(-0.03, 1.03))
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    _percentages(axes, "share correct")


def _percentages(axes: Axes, label: str) -> None:
    axes.set(ylabel=label, ylim=(-0.03, 1.03))
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="y", color="#eceff3")
    axes.set_axisbelow(True)
