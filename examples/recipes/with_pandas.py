"""Score and repair a column of answers in a DataFrame."""

import pandas as pd

import claimground

frame = pd.DataFrame(
    {
        "model": ["small", "small", "large"],
        "question": ["What is the formula of toluene?", None, None],
        "answer": ["C6H6", "Cobalt-60 has a half-life of 5.27 years.", "Caffeine is C8H10N4O2."],
    }
)

reports = list(claimground.fix_batch(frame))
frame["trust"] = [report.trust for report in reports]  # NaN where nothing was checked
frame["repaired"] = [report.repaired for report in reports]

print(frame.groupby("model")["trust"].mean().to_dict())
print(frame["repaired"].tolist())
