"""What LaTeX, mhchem and siunitx commands stand for in plain text."""

import unicodedata


def _greek() -> dict[str, str]:
    names = """alpha beta gamma delta epsilon zeta eta theta kappa lambda mu nu xi pi rho sigma tau
    phi chi psi omega""".split()
    letters: dict[str, str] = {}
    for name in names:
        small = unicodedata.lookup(f"GREEK SMALL LETTER {name.upper().replace('MBD', 'MD')}")
        letters |= {name: small, f"var{name}": small, f"text{name}": small}
        letters[name.title()] = small.upper()
    return letters


PREFIXES = tuple(f"\\{name}" for name in "pico nano micro milli centi deci kilo mega giga".split())

SYMBOLS = {
    **_greek(),
    **dict.fromkeys(["times", "texttimes"], "×"),
    **dict.fromkeys(["cdot", "cdotp", "bullet", "textperiodcentered"], "·"),
    **dict.fromkeys(["approx", "simeq", "cong", "approxeq"], "≈"),
    **dict.fromkeys(["le", "leq", "lesssim"], "≤"),
    **dict.fromkeys(["ge", "geq", "gtrsim"], "≥"),
    **dict.fromkeys(["to", "rightarrow", "longrightarrow", "Rightarrow", "implies"], "→"),
    **dict.fromkeys(["rightleftharpoons", "leftrightarrow"], "⇌"),
    **dict.fromkeys(["ldots", "dots", "cdots"], "…"),
    **dict.fromkeys(["circ", "ominus", "degree", "textdegree"], "°"),
    **dict.fromkeys(["ne", "neq"], "≠"),
    **dict.fromkeys(["quad", "qquad", "thinspace"], " "),
    **dict.fromkeys(["left", "right", "displaystyle", "rm", "bf", "it", "hline", "centering"], ""),
    **dict.fromkeys(["toprule", "midrule", "bottomrule"], ""),
    "pm": "±",
    "sim": "~",
    "equiv": "≡",
    "div": "÷",
    "hbar": "ħ",
    "infty": "∞",
    "AA": "Å",
    "lt": "<",
    "gt": ">",
    "ln": "ln",
    "log": "log",
    "ell": "l",
    "item": "-",
    # siunitx
    "per": " per",
    "squared": "^2",
    "cubed": "^3",
    **{prefix[1:]: f" {prefix[1:]}" for prefix in PREFIXES},
    **dict.fromkeys(["celsius", "degreeCelsius"], " °C"),
    **{name: f" {name}" for name in "ohm debye litre liter cubic square calorie".split()},
    "dalton": " Da",
    **{name: f" {name}" for name in "gram kilogram mole metre meter second minute hour".split()},
    **{name: f" {name}" for name in "day year joule kelvin coulomb tesla watt newton".split()},
    **{name: f" {name}" for name in "farad volt hertz electronvolt siemens weber".split()},
}

# For a command with arguments: what opens the first, then what closes each.
WRAPPERS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(
        """text textrm textbf textit texttt textsf textnormal emph mathrm mathbf mathit mathsf
        mathtt boldsymbol bm operatorname mbox boxed underline ce ch pu num si unit""".split(),
        ("", ""),
    ),
    **dict.fromkeys(["frac", "dfrac", "tfrac"], ("(", ")/(", ")")),
    **dict.fromkeys(["SI", "qty"], ("", " ", "")),
    **dict.fromkeys(["section", "subsection", "paragraph"], ("# ", "")),
    **dict.fromkeys(["bar", "overline"], ("-", "")),
    "textsubscript": ("", ""),
    "textsuperscript": ("^", ""),
    "sqrt": ("√(", ")"),
}
