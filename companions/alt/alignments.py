"""One line of a HAREM alignment file: a gold entity, the system's entities for it, and a verdict on each.

Both the First and the Second HAREM's spellings are read. A trailing weight is accepted and not used.
"""

import re
from typing import Literal, NamedTuple
from unicodedata import normalize

Kind = Literal["correct", "partial", "missing", "spurious"]

_ENTITY = re.compile(r"""<([^\s<>/]++)(?:"[^"]*+"|[^<>"])*+>(.*?)</\1>""")
_NUMBER = r"\d++(?:[.,]\d++)?(?:[eE][-+]?\d++)?"
_PARTIAL = re.compile(
    rf"Parcialmente_Correcto_por_(?:Excesso|Defeito)\s*\(\s*({_NUMBER})\s*;\s*({_NUMBER})\s*\)"
)
#: A comma inside brackets is a decimal one.
_VERDICT = re.compile(r"(?:\A|,)((?:[^,(]++|\([^)]*+)*+)")
_COMMA = re.compile(r"\s*+,\s*+")
_SIDES = re.compile(rf"\[(.*)\]\s*+::?\s*+\[([^\[\]]*+)\](?:\s*+\^\s*+{_NUMBER})?")


class Entity(NamedTuple):
    markup: str
    #: Its runs of letters and digits, without case.
    tokens: list[str]


class Verdict(NamedTuple):
    kind: Kind
    credit: float
    error: float


class Alignment(NamedTuple):
    gold: Entity
    #: Empty where the gold entity was missed.
    system: list[Entity]
    verdicts: list[Verdict]


class LineError(ValueError):
    """What is wrong with a line. The caller knows where it is."""


_WHOLE = {
    "Correcto": Verdict("correct", 1, 0),
    "Em_Falta": Verdict("missing", 0, 1),
    "Espúrio": Verdict("spurious", 0, 1),
    "Espurio": Verdict("spurious", 0, 1),
}


def parse_alignment(line: str) -> Alignment:
    line = normalize("NFC", line.strip())
    gold = _ENTITY.match(line)
    before, arrow, after = line[gold.end() if gold else 0 :].partition("--->")
    sides = _SIDES.fullmatch(after.strip())
    if not gold or before.strip() or not arrow or not sides:
        raise LineError(f"expected <EM>gold</EM> ---> [entities]:[verdicts], not {line[:60]!r}")
    system = _entities(sides[1].strip())
    verdicts = [_verdict(text.strip()) for text in _VERDICT.findall(sides[2])]
    kinds = [verdict.kind for verdict in verdicts]
    if (not system or "missing" in kinds) and (system or kinds != ["missing"]):
        raise LineError("[null] and [Em_Falta] go together, and alone")
    if system and len(system) != len(verdicts):
        raise LineError(f"each system entity needs one verdict, but there are {len(system)} and {len(kinds)}")
    if "spurious" in kinds and len(set(kinds)) > 1:
        raise LineError("a spurious entity needs a line of its own")
    return Alignment(_entity(gold), system, verdicts)


def _entity(found: re.Match[str]) -> Entity:
    return Entity(found[0], re.findall(r"[^\W_]+", found[2].casefold()))


def _entities(text: str) -> list[Entity]:
    if text == "null":
        return []
    entities, start = [], 0
    while found := _ENTITY.match(text, start):
        entities.append(_entity(found))
        if found.end() == len(text):
            return entities
        if not (comma := _COMMA.match(text, found.end())):
            break
        start = comma.end()
    raise LineError(f"expected null, or entities with commas between them, not {text[:60]!r}")


def _verdict(text: str) -> Verdict:
    if text in _WHOLE:
        return _WHOLE[text]
    partial = _PARTIAL.fullmatch(text)
    if not partial:
        hint = "" if text.isascii() else "; if the file is in another encoding, name it with --encoding"
        raise LineError(f"{text[:80]!r} is not a verdict{hint}")
    credit, error = (float(number.replace(",", ".")) for number in partial.groups())
    if max(credit, error) > 1:
        raise LineError(f"credit and error lie between 0 and 1, unlike those of {text[:80]}")
    return Verdict("partial", credit, error)
