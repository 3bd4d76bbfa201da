"""Fit the local judge's weights on labelled statements, and write them into the package.

    python scripts/fit_judge.py ragtruth.jsonl wice.jsonl briefings.jsonl=CORPUS ...

A row has `answer`, may have `contexts`, and has `labels` of `start`, `end` and `verdict`.
`=CORPUS` names the indexed folder to search. `--keep DIR` saves what the model made of each file,
which takes nearly all of the time, and must be emptied when the judge changes.
"""

import argparse
import json
import pickle
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from claimground import Corpus
from claimground.documents.evidence import Gatherer
from claimground.documents.judges import local
from claimground.documents.judges.judge import Ruling
from claimground.documents.statements.splitting import split_draft

FLAGS = ("contradicted", "unsupported")
# The way each signal may push towards a flag. Without this, a few odd rows teach the judge that a
# missing figure is a good sign.
FOR_A_FLAG = """contradicts clashes new_anywhere new_shown names_absent names_elsewhere dates_absent
dates_elsewhere swaps figure_absent figure_rivalled opposes negates""".split()
AGAINST_A_FLAG = """entails closeness share_anywhere share_shown share_first pairs figures_held
digits_held""".split()
SHARED_PENALTY = 0.002
OWN_PENALTY = 0.001
COST_OF_A_FALSE_FLAG = {"contexts": 0.93, "lone": 1.0, "briefing": 2.5}


class Label(NamedTuple):
    file: str
    group: str
    """Labels that share their evidence, and so must share a fold."""
    verdict: str
    heard: list[Ruling | local.Hearing]


def hear(given, keep=None, evidence="union"):
    name, _, folder = given.partition("=")
    path = Path(name)
    kept = keep and keep / f"{path.stem}-{evidence}.pickle"
    if kept and kept.exists():
        return [Label(*each) for each in pickle.loads(kept.read_bytes())]
    judge, gatherer = local.LocalJudge(), Gatherer(Corpus(folder) if folder else None, evidence)
    labels = []
    for line in filter(None, path.read_text("utf-8").split("\n")):
        row = json.loads(line)
        contexts = row.get("contexts") or []
        cases = gatherer.gather(split_draft(row["answer"], row.get("question") or ""), contexts)
        for label in row["labels"]:
            heard = [
                judge.hear(case)
                for case in cases
                if case.statement.span[0] < label["end"] and case.statement.span[1] > label["start"]
            ]
            group = "".join(contexts)[:200] or " ".join(sorted(row["answer"].split(), key=len)[-3:])
            labels.append(Label(path.stem, group, label["verdict"], heard))
    if kept:
        kept.parent.mkdir(parents=True, exist_ok=True)
        kept.write_bytes(pickle.dumps([tuple(each) for each in labels]))
    return labels


def fit(labels):
    rows = [
        # The briefings come in several small files, which together count as one.
        ("briefings" if hearing.mode == "briefing" else label.file, label.verdict, hearing)
        for label in labels
        for hearing in label.heard
        if isinstance(hearing, local.Hearing)
        # A sentence's flag does not say which of its clauses is at fault.
        and (len(label.heard) == 1 or label.verdict not in FLAGS)
    ]
    flags = regress([(file, verdict in FLAGS, each) for file, verdict, each in rows], is_flag=True)
    # A file that never says "contradicted" does not tell the two flags apart.
    naming = {file for file, verdict, _ in rows if verdict == "contradicted"}
    if not naming:
        sys.exit("some of the labels must be contradicted")
    named = regress(
        [
            (file, verdict == "contradicted", each)
            for file, verdict, each in rows
            if verdict in FLAGS and file in naming
        ]
    )
    return {mode: {"flag": flags[mode], "contradiction": named[mode]} for mode in flags}


def regress(rows, is_flag=False):
    """Logistic regression for each mode of evidence, the two drawn towards each other."""
    modes, names = list(COST_OF_A_FALSE_FLAG), list(rows[0][2].signals)
    x = np.array([[each.signals[name] for name in names] for _, _, each in rows])
    y = np.array([truth for _, truth, _ in rows], dtype=float)
    mode = np.array([modes.index(each.mode) for _, _, each in rows])
    # Each class of each file counts alike, except that a few rows cannot count as many.
    counts = Counter(row[:2] for row in rows)
    share = np.array([1 / (counts[row[:2]] + 10) for row in rows])
    share *= np.where(y, 1, np.array(list(COST_OF_A_FALSE_FLAG.values()))[mode] if is_flag else 1.5)
    share /= share.sum()
    centre = share @ x * (np.array(names) != "bias")
    x -= centre
    penalised = np.array(names) != "bias"

    def loss(flat):
        weights = flat.reshape(len(modes), -1)
        odds = (x * weights[mode]).sum(1)
        errors = share * (expit(odds) - y)
        slope = np.array([errors[mode == at] @ x[mode == at] for at in range(len(modes))])
        pull = (SHARED_PENALTY * weights + OWN_PENALTY * (weights - weights.mean(0))) * penalised
        value = share @ (np.logaddexp(0, odds) - y * odds) + (pull * weights).sum() / 2
        return value, (slope + pull).ravel()

    bounds = [
        (
            0 if is_flag and name in FOR_A_FLAG else None,
            0 if is_flag and name in AGAINST_A_FLAG else None,
        )
        for name in names
    ] * len(modes)
    found = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds).x.reshape(len(modes), -1)
    found[:, names.index("bias")] -= found @ centre
    return {
        mode: dict(zip(names, weights.round(3).tolist(), strict=True))
        for mode, weights in zip(modes, found, strict=True)
    }


def arguments(description):
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("files", nargs="+", metavar="FILE[=CORPUS]")
    parser.add_argument("--keep", type=Path, metavar="DIR")
    return parser


if __name__ == "__main__":
    given = arguments(__doc__).parse_args()
    weights = fit([label for file in given.files for label in hear(file, given.keep)])
    Path(local.__file__).with_name("weights.json").write_text(json.dumps(weights, indent=1) + "\n")
