"""Random rules that use the whole language, and random parsed text for them to run on."""

from interpreter import Token

from metatag.runtime.tags.layers import layers_of, tag_of

WORDS = ["a", "ab", "Ba", "čas", "bies", "12", ","]
VALUES = {
    "UPOS": ["NOUN", "VERB", "ADP"],
    "XPOS": ["NN", "VB"],
    "Case": ["Nom", "Acc", "Gen", "0"],
    "Lemma": ['"a"', '"by"', '"čas"'],
}
OF_TOKEN = {
    "Lower": ["a", "ab", "čas", '","', "0"],
    "Shape": ["lower", "title"],
    "Deprel": ["obj", "case", "0"],
    "Field[misc]": ["x", "0"],
    "Agree_UPOS": ["yes", "no"],
}
FEATS = ["_", "Case=Nom", "Case=Acc", "Case=Acc,Nom", "Case=Gen|Number=Sing"]
PATTERNS = ["a", "^a", r"^\w+$", r"\d|N", "(?i)^b", r"[^\w]", "s$"]
DIRECTIONS = ["Prev", "Next", "ClausePrev", "ClauseNext", "Clause", "Head", "Child"]
HEAD = "TAGSET UD\nTAGGERS one, two\nSET Open = {NOUN, VERB}\n"


class Writer:
    """Writes one rule's conditions. `chosen` has the offsets of the chosen values that it may read."""

    def __init__(self, random, chosen, searches_chosen, lemmas=True):
        self.random, self.chosen, self.searches_chosen, self.lemmas = random, chosen, searches_chosen, lemmas

    def search(self, depth):
        inner = Writer(
            self.random, ["", "Prev_", "Next2_"] * self.searches_chosen, self.searches_chosen, self.lemmas
        )
        direction = self.random.choice(DIRECTIONS)
        has_barrier = direction not in ("Head", "Child") and self.random.random() < 0.6
        barrier = f" BARRIER {inner.condition(depth - 1)}" if has_barrier else ""
        return f"{direction}({inner.condition(depth - 1)}{barrier})"

    def feature(self, base, depth):
        pick = self.random.choice
        near = pick(["", "", "Prev_", "Next_", "Prev3_", "Next4_", "Prev9_", "Next9_"])
        place = pick([near] * 4 + ["Head_", "search", "brackets"])
        whose = pick(["_1", "_two"])
        may_choose = base != "Lemma" or self.lemmas
        if place in ("Head_", "search", "brackets"):
            whose = pick([whose, ""]) if self.searches_chosen and may_choose else whose
        elif self.chosen and may_choose and base in VALUES and self.random.random() < 0.7:
            place, whose = pick(self.chosen), ""
        if place == "brackets" and base in VALUES:
            return f"{pick(DIRECTIONS[:5])}[{pick(['NOUN', 'UPOS:ADP', 'VERB+Case:Nom'])}]_{base}{whose}"
        if place in ("search", "brackets"):
            place = f"{self.search(depth)}_" if depth else ""
            whose = whose or ("" if depth or self.chosen else "_1")
        return place + base + (whose if base in VALUES else "")

    def condition(self, depth=2):
        pick = self.random.choice
        kind = pick(
            ["test"] * 4 + ["pattern", "other", "set", *["or", "or", "and", "not", "search"] * (depth > 0)]
        )
        if kind in ("or", "and"):
            return f"({self.condition(depth - 1)} {kind} {self.condition(depth - 1)})"
        if kind in ("not", "search"):
            return f"NOT {self.condition(depth - 1)}" if kind == "not" else self.search(depth)
        if kind == "set":
            return f"{self.feature('UPOS', depth)} {pick(['IN', 'NOT IN'])} Open"
        base, values = pick([*VALUES.items(), *VALUES.items(), *OF_TOKEN.items()])
        feature = self.feature(base, depth)
        if kind == "pattern":
            return f'{feature} {pick(["", "NOT "])}MATCHES "{pick(PATTERNS)}"'
        if kind == "other":
            return f"{feature} {pick(['=', '!='])} @{self.feature(base, depth)}"
        one, other = pick(values), pick(values)
        return f"{feature} {pick([f'= {one}', f'!= {one}', f'IN {{{one}, {other}}}'])}"

    def conditions(self):
        return " AND ".join(self.condition() for _ in range(self.random.randint(1, 2)))


def random_choices(random, count, targets=("Tagger", "UPOS", "Feats", "XPOS", "Lemma")):
    def actions():
        chosen = random.sample(targets, random.randint(1, min(2, len(targets))))
        return ", ".join(f"{each} = {random.choice(['one', 'two', 'Majority'])}" for each in chosen)

    rules = [f"IF {Writer(random, [], False).conditions()} THEN {actions()}\n" for _ in range(count)]
    return "".join(rules) + f"ELSE Tagger = {random.choice(['one', 'two'])}\n"


def random_correction(random):
    writer = Writer(random, ["", "", "Prev_", "Next_", "Prev5_", "Next9_"], True)
    conditions, edits = writer.conditions(), []
    for part in random.sample(list(VALUES), random.randint(1, 3)):
        value = random.choice([random.choice(VALUES[part]), f"@{writer.feature(part, 1)}"])
        edits.append("REMOVE Case" if value == "0" else f"{part} = {value}")
    if "(?i)" not in conditions and "Lemma" not in "".join(edits) and random.random() < 0.3:
        conditions += r' AND Lower MATCHES "^(\w)(ies|s)?"'
        edits.append(r'Lemma = "\2-\1y"')
    return f"IF {conditions} THEN {', '.join(edits)}\n"


def random_weight(random):
    writer = Writer(random, ["", random.choice(["Prev_", "Next_"])], True, lemmas=False)
    return f"IF {writer.conditions()} THEN Score += {random.choice([-2, -0.5, 1, 1.25])}\n"


def random_rules(random, weighted=False):
    if weighted:
        return HEAD + "ELSE Tagger = one\n" + "".join(random_weight(random) for _ in range(5))
    corrections = "".join(random_correction(random) for _ in range(random.randint(0, 4)))
    return HEAD + random_choices(random, random.randint(0, 4)) + corrections


def random_text(random, sentences=4, longest=12):
    def token(sentence, number, size):
        tags = [tag_of(map(random.choice, (VALUES["UPOS"], FEATS, VALUES["XPOS"]))) for _ in range(2)]
        fields = {
            "head": str(random.choice([n for n in range(size + 1) if n != number])),
            "deprel": random.choice(["obj", "case"]),
            "misc": random.choice("x_"),
        }
        lemmas = tuple(random.choice(VALUES["Lemma"]).strip('"') for _ in range(2))
        return Token(random.choice(WORDS), tuple(tags), lemmas, sentence, fields)

    sizes = [random.randint(1, longest) for _ in range(sentences)]
    return [token(sentence, n + 1, size) for sentence, size in enumerate(sizes) for n in range(size)]


def conllu(tokens, tags, lemmas):
    lines, number = [], 0
    for index, (token, tag, lemma) in enumerate(zip(tokens, tags, lemmas)):
        if index and tokens[index - 1].sentence != token.sentence:
            lines, number = [*lines, ""], 0
        number, (upos, feats, xpos), fields = number + 1, layers_of(tag), token.fields
        cells = (
            number,
            token.word,
            lemma,
            upos,
            xpos,
            feats,
            fields["head"],
            fields["deprel"],
            "_",
            fields["misc"],
        )
        lines.append("\t".join(map(str, cells)))
    return "\n".join(lines) + "\n\n"
