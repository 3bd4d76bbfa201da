"""Stored references survive a kill, a full disk, a second writer and a new release."""

import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from claimground import Verifier

FIXTURE = Path(__file__).parent / "fixtures" / "references-1"
ROWS = 2000


def table(folder, celsius):
    """Every row has the same value, so a mix of two tables would show."""
    path = folder / f"{celsius}.csv"
    rows = (f"ZX-{number},{celsius}\n" for number in range(1000, 1000 + ROWS))
    path.write_text("name,melting point (°C)\n" + "".join(rows), "utf-8")
    return path


def importing(path, **options):
    command = [sys.executable, "-m", "claimground", "refs", "import", path, "--name", "lab"]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, **options)


def stored():
    verifier = Verifier()
    ends = (verifier.lookup(f"ZX-{number}", kind="melting_point") for number in (1000, 999 + ROWS))
    (value,) = {record.evidence.value.split()[0] for (record,) in ends}
    return int(value)


def test_a_killed_import_leaves_the_old_table_or_the_new(home, tmp_path):
    started = time.monotonic()
    assert importing(table(tmp_path, 100)).wait() == 0
    whole, chance, last = time.monotonic() - started, random.Random(5), 100
    for celsius in range(101, 105):
        process = importing(table(tmp_path, celsius))
        time.sleep(whole * chance.uniform(0.6, 1.05))
        process.kill()
        process.wait()
        before, last = last, stored()
        assert last in (before, celsius)
    assert importing(table(tmp_path, 200)).wait() == 0
    assert stored() == 200


def test_a_full_disk_is_named_and_leaves_the_old_table(home, tmp_path):
    resource = pytest.importorskip("resource")
    importing(table(tmp_path, 100)).wait()
    process = importing(
        table(tmp_path, 200),
        stderr=subprocess.PIPE,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
    )
    assert b"cannot write" in process.communicate()[1]
    assert (process.returncode, stored()) == (2, 100)
    assert [path.name for path in (home / "tables").iterdir()] == ["lab.table"]


def test_of_two_imports_at_once_one_is_kept_whole(home, tmp_path):
    writers = [importing(table(tmp_path, celsius)) for celsius in (100, 200)]
    assert [writer.wait() for writer in writers] == [0, 0]
    assert stored() in (100, 200)


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("ZX-4471 melts at 187.5 °C.", "your table references"),
        ("The IC50 of Zorvatinib is 12.4 nM.", "your table references"),
        ("The half-life of cobalt-99 is 41 s.", "IAEA"),
        ("The space group of HfOs2Te5 is Pnma.", "COD"),
    ],
)
def test_references_of_the_first_format_open(home, text, source):
    shutil.copytree(FIXTURE, home)
    (claim,) = Verifier().check(text).claims
    assert claim.verdict == "supported"
    assert source in claim.evidence[0].source
