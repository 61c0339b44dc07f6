"""A trained tagger, and its text file. Counts stand in comments, so a Brill model is a rule file too."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from ...runtime.errors import InputError, Pathname
from ...runtime.formats.lines import model_lines
from .gold import Gold, tagged_only
from .hmm import EDGE, Hmm, Tags
from .lexicon import Lexicon

# An HMM needs no rule compiler, so Brill's tagger is imported where it is used.
if TYPE_CHECKING:
    from .brill import Brill

MAX_RULES = 500
_MAGIC, _VERSION = "# metatag tagger model", "1"
_RECORD, _END = "#:", "# end of model"
#: For each kind, the lengths of the runs of tags that it counts.
_ORDERS = {"hmm": (2, 3), "brill": ()}


class Model(NamedTuple):
    tagger: "Hmm | Brill"
    is_ud: bool = False


def fit(gold: Gold, kind: str, order: int = 3, max_rules: int = MAX_RULES) -> Model:
    sentences = tagged_only(gold.sentences)
    if kind not in _ORDERS or order not in _ORDERS["hmm"] or max_rules < 1:
        raise InputError("the kind must be hmm or brill, the order 2 or 3, and the most rules 1 or more")
    if not sentences:
        raise InputError("no token of the training part has a tag to learn from")
    if kind == "hmm":
        return Model(Hmm.train(sentences, order), gold.is_ud)
    from .brill import Brill

    return Model(Brill.train(sentences, max_rules), gold.is_ud)


def format_model(model: Model) -> str:
    tagger = model.tagger
    records = [["word", *pair, times] for pair, times in tagger.lexicon.counts.items()]
    if isinstance(tagger, Hmm):
        kind, rules = "hmm", []
        records += [["tags", *ngram, times] for ngram, times in sorted(tagger.ngrams.items())]
    else:
        kind, rules = "brill", ["", tagger.rules_text()]
    lines = [f"{_RECORD} {json.dumps(record, ensure_ascii=False)}" for record in records]
    return "\n".join(
        [f"{_MAGIC} {_VERSION} {kind} {'ud' if model.is_ud else 'plain'}", *rules, *lines, _END, ""]
    )


def load_model(path: Pathname) -> Model:
    lines = "\n".join(model_lines(path, "tagger train")).rstrip().split("\n")
    kind, is_ud = _header(next(filter(None, lines), ""), path)
    if _END not in lines:
        raise InputError(f'{path}:{len(lines)}: the model is cut short: it lacks the line "{_END}"')
    lexicon, ngrams = _counts(lines, kind, path)
    if kind == "brill":
        from .brill import Brill

        # Blank lines keep the rules' line numbers, and spare the parser the counts.
        source = "\n".join("" if line.startswith(_RECORD) else line for line in lines)
        return Model(Brill.from_text(lexicon, source, str(path)), is_ud)
    if missing := {EDGE, *lexicon.tags} - {ngram[-1] for ngram in ngrams}:
        raise InputError(f'{path}:{len(lines)}: no "tags" line ends in the tag "{min(missing)}"')
    return Model(Hmm(lexicon, ngrams), is_ud)


def _counts(lines: list[str], kind: str, path: Pathname) -> tuple[Lexicon, Counter[Tags]]:
    words: Counter[tuple[str, str]] = Counter()
    ngrams: Counter[Tags] = Counter()
    orders: tuple[int, ...] = _ORDERS[kind]
    for number, record in _records(lines, kind):
        match record:
            case ["word", str(word), str(tag), int(times)] if tag and 0 < times < 2**63:
                words[word, tag] += times
            case ["tags", *tags, int(times)] if (
                0 < times < 2**63 and len(tags) in orders and all(isinstance(tag, str) for tag in tags)
            ):
                ngrams[tuple(tags)] += times
                orders = (len(tags),)
            case _:
                raise InputError(
                    f'{path}:{number}: the line is damaged; a count reads {_RECORD} ["word", "je", "Va", 12]'
                )
    if not words:
        raise InputError(f"{path}:{len(lines)}: the model holds no words")
    return Lexicon(words), ngrams


def _header(line: str, path: Pathname) -> tuple[str, bool]:
    match line.removeprefix(_MAGIC).split() if line.startswith(_MAGIC) else []:
        case [version, *_] if version != _VERSION:
            raise InputError(f"{path}:1: the model has version {version}, not {_VERSION}; train it again")
        case [_, kind, "ud" | "plain" as tags] if kind in _ORDERS:
            return kind, tags == "ud"
    raise InputError(f"{path}:1: this is not a tagger model; `metatag tagger train` writes one")


def _records(lines: list[str], kind: str) -> Iterator[tuple[int, Any]]:
    """Each count with its line number. A line that cannot be read gives None."""
    for number, line in enumerate(lines, 1):
        if line.startswith(_RECORD):
            try:
                record = json.loads(line.removeprefix(_RECORD))
                if "\\u" in line:
                    # JSON can spell half a character, which no file can hold.
                    json.dumps(record, ensure_ascii=False).encode()
                yield number, record
            except (ValueError, RecursionError):
                yield number, None
        elif kind == "hmm" and line and not line.startswith("#"):
            yield number, None
