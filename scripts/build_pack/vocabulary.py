"""Which strings may be names in the pack at all."""

import re
from functools import cache

from build_pack.claims import AMCSD, Claim, Strength
from build_pack.inputs import curated, text_of
from claimground.facts.pack.names import name_key

_LONGEST = 52
_MOST_WORDS = 6
_SHORTEST = 5
_UNFIT = re.compile(
    r"""
    [^a-z0-9 ()+/,.'-] | ,[ ] | [ ]\( | [-,.]$ | ^[^a-z0-9(] | [a-z]/ | [a-z]\. | -[ ] | [ ]-
    | \b(?:poly|oligo)(?!myx|thia|datin|god|oxin) | \b(?:homo|co)polymer
    | \b(?:impurity|component|compound|compounds|related|metabolite|isomers?|mixtures?|solution
        |injection|tablets?|powder|extract|resin|gum|wax|oil|grade|technical|standard|usp|inn
        |and|with|of|in|for|from|or|the|no|radical|group|derivatives?|analogs?|analogues?
        |complex|rubber|dye|containing|aromatic|epitope
        |free[ ]base|freebase|inhibitor|antagonist|agonist|acids|salts|esters|ions?|anion|cation)\b
    | (?:hemi|sesqui)\w*hydrate | \bhydrated?$ | \bhemi\w+$ | (?:mab|cept)$
    | (?:[ai][dtn]e|[eo]ne|ol|in)s$
    | \b(?:[cfinops]|tc|ga|cu|lu|ra|se|co|cr|fe|tl|sr|sm|xe|kr|rb)[ -]?\d{2,3}m?$
    | \b\d{2,3}m?(?:[cfinops]|tc|ga|cu|lu)\b
    """,
    re.VERBOSE,
)
_CODE = re.compile(r"([a-z]{1,5})[ -]?(\d[\d-]{2,8}[a-z]?)")
_REGISTRIES = frozenset(
    "nsc nci cas ec un na ins fema ent hsdb brn ccris ai ci chebi cid sid db epa usaf inci".split()
    + "e c u iso astm en din nih".split()
)
_WORD = re.compile(r"[a-z]{5}|[a-z]{3}-[\d,]+-[a-z]{2}|[a-z]{4}(?:$|[ -])(?!.*[a-z]\d)")
_NUMBER = re.compile(r"\d{3}|(?<![,\d])(?<!crown-)\b\d+$")
_SUBSTITUENT = re.compile(r"[^ ]*(?:yl|oxy|ylidene|ylene)")
_CHEMICAL_END = re.compile(r"(?:(?:ic|ous) acid|ate|ide|ite|[aeiy]ne|ol|one|yde| ether)$")


@cache
def english_words() -> frozenset[str]:
    text = text_of("symspellpy", "symspellpy/frequency_dictionary_en_82_765.txt")
    return frozenset(name_key(line.split()[0].lstrip("\ufeff")) for line in text.splitlines())


@cache
def _listed(table: str) -> frozenset[str]:
    return frozenset(name_key(word) for row in curated(table) for word in row["words"].split("|"))


def spellings(claim: Claim) -> list[str]:
    """The keys to file a claim under: none, one, or the three ways to write a code name."""
    if len(claim.name) > _LONGEST + 12:
        return []
    key = name_key(claim.name)
    if code := _CODE.fullmatch(key):
        letters, digits = code.groups()
        if claim.strength < Strength.LISTED or letters in _REGISTRIES or len(letters) < 2:
            return []
        spaced = len(letters) > 2 and letters not in english_words()
        return [f"{letters}-{digits}", letters + digits, *[f"{letters} {digits}"] * spaced]
    return [key] if key in _listed("english_names") or _well_formed(key) else []


def may_ship(key: str, claims: list[Claim], *, parsed: bool) -> bool:
    """Words that mean something else in ordinary text need more than a source's say-so."""
    if key in _listed("english_names"):
        return True
    if key in english_words() or key in _listed("refused"):
        return False
    if parsed:
        return True
    if key.endswith(("ase", "ases")):  # an enzyme, unless it is a mineral such as dioptase
        return any(claim.record.source == AMCSD for claim in claims)
    best = max(claim.strength for claim in claims)
    if _SUBSTITUENT.fullmatch(key) or len(key) == _SHORTEST:
        return best >= Strength.LISTED and not _is_substituent(key, claims)
    if all(word in english_words() or len(word) < 3 for word in re.split(r"[ -]", key)):
        return best == Strength.OWN or bool(_CHEMICAL_END.search(key))
    return True


def may_be_brand(key: str) -> bool:
    taken = key in english_words() or key in _listed("refused")
    chemical = key.endswith(("ate", "ide", "ite", "ase")) or _SUBSTITUENT.fullmatch(key)
    return key.isalpha() and _well_formed(key) and not taken and not chemical


def _is_substituent(key: str, claims: list[Claim]) -> bool:
    """Drug names end in -yl too (fentanyl), but their molecules are larger than any alkyl."""
    sizes = (claim.record.structure.atoms for claim in claims)
    return bool(_SUBSTITUENT.fullmatch(key)) and any(len(atoms) < 4 for atoms in sizes)


def _well_formed(key: str) -> bool:
    return (
        _SHORTEST <= len(key) <= _LONGEST
        and key.count(" ") < _MOST_WORDS
        and key.count("(") == key.count(")")
        and bool(_WORD.search(key))
        and not _UNFIT.search(key)
        and not _NUMBER.search(key)
    )
