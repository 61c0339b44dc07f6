"""Corrections on one CoNLL-U file and one core, beside VISL CG-3 with the same rules as SUBSTITUTE.

CG-3 (Debian's `cg3`) gets its compiled grammar and its own stream format, with only the word, the lemma and
the tags. The rules are those that mend most of a tagger's errors. Both programs must give the same tags.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations, zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from harness import METATAG, measure, race, show
from treebanks import FEATS, FORM, LEMMA, UPOS, XPOS, Sentence, read_taggers, shuffled, write_conllu

TOKENS = 1_000_000
PARTS = ("UPOS", "Case", "Number", "Gender")
PREFIXES = {-2: "Prev2_", -1: "Prev_", 0: "", 1: "Next_", 2: "Next2_"}
BARRIERS = ("VERB", "PUNCT")
#: A token's word and lemma, its UPOS, and each of its features.
Token = dict[str, str]


class Condition(NamedTuple):
    #: "plain", "scan" or "pattern".
    kind: str
    ours: str
    theirs: str
    #: What it reads of other tokens.
    reads: tuple[tuple[str, str], ...] = ()


class Rule(NamedTuple):
    part: str
    old: str
    new: str
    conditions: tuple[Condition, ...]

    @property
    def kind(self) -> str:
        return self.conditions[0].kind

    def ours(self) -> str:
        conditions = " AND ".join(condition.ours for condition in self.conditions)
        return f"IF {self.part} = {self.old} AND {conditions} THEN {self.part} = {self.new}\n"

    def theirs(self) -> str:
        old, new = cg_tag(self.part, self.old), cg_tag(self.part, self.new)
        conditions = " ".join(f"({condition.theirs})" for condition in self.conditions)
        return f"SUBSTITUTE ({old}) ({new}) TARGET ({old}) IF {conditions} ;\n"


def cg_tag(part: str, value: str) -> str:
    return {"Word": f'"<{value}>"', "Lemma": f'"{value}"', "UPOS": value}.get(part, f"{part}={value}")


def features(row: list[str]) -> list[str]:
    return row[FEATS].split("|") if row[FEATS] != "_" else []


def as_token(row: list[str]) -> Token:
    pairs = (pair.split("=") for pair in features(row))
    return {"Word": row[FORM], "Lemma": row[LEMMA], "UPOS": row[UPOS], **dict(pairs)}


def plain_conditions(tokens: list[Token], at: int) -> Iterator[Condition]:
    for offset, prefix in PREFIXES.items():
        near = tokens[at + offset] if 0 <= at + offset < len(tokens) else {}
        for part in [("Word", "UPOS"), ("Lemma", *PARTS), ("UPOS", "Case")][abs(offset)]:
            if (value := near.get(part, "")).isalpha():
                ours, theirs = f'{prefix}{part} = "{value}"', f"{offset} ({cg_tag(part, value)})"
                yield Condition("plain", ours, theirs, ((part, value),) if offset else ())


def scans(tokens: list[Token], at: int) -> Iterator[Condition]:
    """For the case of each adposition, adjective and noun that comes before a verb or a mark does."""
    for name, side, others in [("Prev", -1, reversed(tokens[:at])), ("Next", 1, tokens[at + 1 :])]:
        for other in others:
            upos, case = other["UPOS"], other.get("Case")
            if upos in BARRIERS:
                break
            if upos in ("ADP", "ADJ", "NOUN") and case:
                ours = f"{name}(UPOS = {upos} AND Case = {case} BARRIER UPOS IN {{{', '.join(BARRIERS)}}})"
                reads = ("Case", case), *(("UPOS", each) for each in (upos, *BARRIERS))
                yield Condition("scan", ours, f"{side}* ({upos} Case={case}) BARRIER Barriers", reads)


def patterns(word: str) -> Iterator[Condition]:
    if word.isalpha() and len(word) > 4:
        for ending in (word[-2:], f"[aeiou]{word[-3:]}" if word[-4] in "aeiou" else word[-3:]):
            yield Condition("pattern", f'Word MATCHES "{ending}$"', f'0 ("<.*{ending}>"r)')


def contexts(tokens: list[Token], at: int) -> set[tuple[Condition, ...]]:
    plain = list(plain_conditions(tokens, at))
    others = [*scans(tokens, at), *patterns(tokens[at]["Word"])]
    return {*zip(plain), *combinations(plain, 2), *zip(others), *((a, b) for a in others for b in plain)}


def ranked_rules(sentences: list[tuple[Sentence, ...]]) -> Iterator[Rule]:
    """By the errors that each mends less the right values that it spoils. Each mends one that is left."""
    tagged = [[[*map(as_token, each)] for each in pair] for pair in sentences]
    places = [(tokens, at, right) for tokens, gold in tagged for at, right in enumerate(gold)]
    mends: dict[Rule, set[object]] = defaultdict(set)
    for number, (tokens, at, right) in enumerate(places):
        for part in PARTS:
            if (old := tokens[at].get(part)) and (new := right.get(part)) and old != new:
                for context in contexts(tokens, at):
                    mends[Rule(part, old, new, context)].add((number, part))
    wanted = {rule.conditions for rule in mends}
    spoils = Counter(
        (part, right[part], context)
        for tokens, at, right in places
        for context in contexts(tokens, at) & wanted
        for part in PARTS
        if part in right and tokens[at].get(part) == right[part]
    )
    mended: set[object] = set()
    gains = {rule: len(own) - spoils[rule.part, rule.old, rule.conditions] for rule, own in mends.items()}
    for rule in sorted(gains, key=lambda rule: (-gains[rule], len(rule.conditions), rule)):
        # CG-3 changes a token before it tests the next, so a rule that reads its own changes would differ.
        reads = {each for condition in rule.conditions for each in condition.reads}
        if reads.isdisjoint([(rule.part, rule.old), (rule.part, rule.new)]) and mends[rule] - mended:
            mended |= mends[rule]
            yield rule


def take(rules: Iterable[Rule], **wanted: int) -> list[Rule]:
    """So many of each kind, in their order."""
    taken = []
    for rule in rules:
        if wanted.get(rule.kind):
            wanted[rule.kind] -= 1
            taken.append(rule)
    assert not any(wanted.values()), f"too few rules: {wanted}"
    return taken


def write_stream(path: Path, sentences: Iterable[Sentence]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        for sentence in sentences:
            for row in sentence:
                end = ["<last>"] if row is sentence[-1] else []
                tags = " ".join([row[UPOS], f"XPOS={row[XPOS]}", *features(row), *end])
                file.write(f'"<{row[FORM]}>"\n\t"{row[LEMMA]}" {tags}\n')
    return path


def tags_in_stream(path: Path) -> Iterator[set[str]]:
    with path.open(encoding="utf-8") as file:
        yield from ({*line.rpartition('" ')[2].split()} - {"<last>"} for line in file if line[0] == "\t")


def tags_in_conllu(path: Path) -> Iterator[set[str]]:
    with path.open(encoding="utf-8") as file:
        for row in (line.split("\t") for line in file if line[0].isdigit()):
            yield {row[UPOS], f"XPOS={row[XPOS]}", *features(row)}


def compare(folder: Path, case: str, rules: list[Rule], conllu: Path, stream: Path) -> None:
    source, module, grammar, binary = (folder / f"rules.{kind}" for kind in ("txt", "py", "cg3", "bin"))
    source.write_text("".join(rule.ours() for rule in rules), "utf-8")
    # Rules before the sections run once, in order.
    head = f"DELIMITERS = <last> ;\nLIST Barriers = {' '.join(BARRIERS)} ;\nBEFORE-SECTIONS\n"
    grammar.write_text(head + "".join(rule.theirs() for rule in rules), "utf-8")
    measure([METATAG, "compile", source, "-o", module])
    measure(["cg-comp", grammar, binary])
    ours, theirs = folder / "out.conllu", folder / "out.cg"
    merge = [METATAG, "merge", conllu, "--rules", module, "-o", ours]
    runs = race([merge, ["vislcg3", "-g", binary, "-I", stream, "-O", theirs]])
    changed = 0
    results = zip_longest(tags_in_conllu(conllu), tags_in_conllu(ours), tags_in_stream(theirs))
    for number, (before, one, other) in enumerate(results, 1):
        if one != other:
            sys.exit(f"{case}: token {number} has {one} from metatag, and {other} from CG-3")
        changed += one != before
    show(f"{case}, which change {changed / number:.1%} of the tokens", *runs, "0.5")


def main(folder: Path) -> None:
    sentences = read_taggers("sl_spacy", ["udpipe", "gold"])
    rules, tagged = list(ranked_rules(sentences)), [each for each, _ in sentences]
    conllu = write_conllu(folder / "text.conllu", shuffled(tagged, TOKENS))
    stream = write_stream(folder / "text.cg", shuffled(tagged, TOKENS))
    compare(folder, "300 corrections", take(rules, plain=300), conllu, stream)
    mixed = take(rules, plain=250, scan=25, pattern=25)
    compare(folder, "300, with 25 scans and 25 patterns", mixed, conllu, stream)


if __name__ == "__main__":
    with TemporaryDirectory() as scratch:
        main(Path(scratch))
