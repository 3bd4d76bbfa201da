"""Whether time and memory grow in step with a text's length and a table's rows.

    python benchmarks/growth.py

Time is of the processor. Memory is Python's peak while checking, less what the caches keep.
"""

import time
import tracemalloc
from itertools import islice

from batches import answers

import claimground
from claimground.facts.pack.files import mapped

USUAL = 10  # generated answers, which come to about 1,500 characters


def texts(sizes):
    source = (row["answer"] for row in answers(10**6))
    for size in sizes:
        yield f"{size} times the usual text", size, "\n\n".join(islice(source, USUAL * size))


def tables(sizes):
    rows = (line.split("\t") for line in mapped("compounds.tsv")[:].decode().splitlines() if line)
    source = (f"| {row[0]} | {row[1]} | {len(row[0]) * 9.1:.1f} |\n" for row in rows)
    for size in sizes:
        table = "| Name | Formula | MW (g/mol) |\n|---|---|---|\n" + "".join(islice(source, size))
        yield f"a table of {size:,} rows", size, table


if __name__ == "__main__":
    for cases in (texts([30, 1, 10, 100, 1000]), tables([30, 100, 1000, 10_000])):
        claimground.check(next(cases)[2])
        for label, size, text in cases:
            started = time.process_time()
            claims = len(claimground.check(text).claims)
            seconds = time.process_time() - started
            tracemalloc.start()
            claimground.check(text)
            kept, peak = tracemalloc.get_traced_memory()
            tracemalloc.stop()
            print(
                f"{label}: {claims:,} claims, {seconds:.3f} s, {(peak - kept) / 2**20:.1f} MB; "
                f"for each, {seconds / size * 1000:.2f} ms and {(peak - kept) / size / 1024:.1f} kB"
            )
