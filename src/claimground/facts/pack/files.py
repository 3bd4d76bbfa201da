"""Opens reference data files, each once, without reading the large ones into memory."""

import json
import mmap
from functools import cache
from pathlib import Path
from typing import Any

import marisa_trie

DATA = Path(__file__).parent / "data"


@cache
def mapped(name: str, folder: Path = DATA) -> mmap.mmap:
    with (folder / name).open("rb") as file:
        return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)


@cache
def trie(name: str) -> Any:
    return marisa_trie.Trie().mmap(str(DATA / name))


@cache
def document(name: str, folder: Path = DATA) -> Any:
    return json.loads((folder / name).read_bytes())


def filed_under(key: str, lines: bytes | mmap.mmap) -> Any:
    """The JSON after a key and a tab, in lines that are sorted. None if no line has the key."""
    wanted, low, high = f"{key}\t".encode(errors="replace"), 0, len(lines)
    while low < high:
        begin = lines.rfind(b"\n", low, (low + high) // 2) + 1 or low
        end, head = lines.find(b"\n", begin), lines[begin : begin + len(wanted)]
        if head == wanted:
            return json.loads(lines[begin + len(wanted) : end])
        low, high = (end + 1, high) if head < wanted else (low, begin)
    return None


def line_at(name: str, offset: int) -> str:
    data = mapped(name)
    return data[offset : data.find(b"\n", offset)].decode()
