"""Where a text that is still being written can be cut without cutting a claim."""

import re
from io import StringIO

_FENCE = re.compile(r"\s*(```|~~~|\$\$)(?!.*\1)")
_JSON = re.compile(r"""\s*(?:\{|\[\s*(?:[\[{"]|$))""")


class Pieces:
    """Cuts at blank lines, so a table stays whole. So do code, display maths and JSON."""

    def __init__(self) -> None:
        self.length = 0
        self.cut = 0
        """Where the last complete piece ends."""
        self._text = StringIO(newline="")
        self._line: list[str] = []
        self._fence: str | None = None
        self._is_json: bool | None = None

    def add(self, more: str) -> None:
        self._text.write(more)
        *ended, rest = more.split("\n")
        for ending in ended:
            self.length += len(ending) + 1
            self._read("".join([*self._line, ending]))
            self._line = []
        self.length += len(rest)
        self._line.append(rest)

    def close(self) -> None:
        self.cut = self.length

    def text(self) -> str:
        return self._text.getvalue()

    def _read(self, line: str) -> None:
        if not line.strip():
            if self._is_json is False and not self._fence:
                self.cut = self.length
            return
        if self._is_json is None:
            self._is_json = bool(_JSON.match(line))
        if self._fence:
            self._fence = None if self._fence in line else self._fence
        elif fence := _FENCE.match(line):
            self._fence = fence[1]
