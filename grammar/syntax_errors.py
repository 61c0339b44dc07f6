"""Turn a failed parse into a message for the rule's author."""

import re

from lark import Token, UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from .diagnostics import Diagnostic
from .nodes import Span, Text
from .quotes import CURLY, straightened

_SHAPE = "a rule reads: IF Case_1 = genitive AND POS_2 != N THEN Tagger = Tagger1"
_QUOTE = 'put a value that is not a plain word in double quotes, such as ","'
_CURLY = 'rules take straight quotes ("); `metatag fmt` mends curly ones'
_SEARCH = "a search reads: Prev(UPOS = ADP BARRIER UPOS != ADJ)"
_SET = "a set reads: {genitive, locative}"
_SHARE = "a confidence runs from 0 to 100 and reads: (91.2 %) or (91.2 % of 340)"
_EXAMPLE = 'an example reads: EXAMPLE {She(PRON) has(VERB; AUX => AUX) gone(VERB Lemma=go) "."}'
VOTE = "a vote reads: UPOS = Vote {Tagger1: 2.5, Tagger2: 1, Tagger3: 1}"
ADDITION = "a weight reads: Score += -1.25; a proposal reads: Candidates += {Ncmsn, Ncmsan}"

#: What the parser could have taken, most telling first, with the words for it and a hint.
_EXPECTED = (
    ("PATTERN", "a pattern", 'a pattern goes in double quotes, as in Lower MATCHES "^un.*able$"'),
    ("_SEMICOLON", 'a tag, ";", "=>" or ")"', _EXAMPLE),
    ("_FROM", '"=" or FROM', 'a set reads: SET Days = {Monday, Friday}, or SET Days FROM "days.txt"'),
    ("STRING", "a value", _QUOTE),
    ("NAME", "a tagger", VOTE),
    ("_COLON", '":" and a weight', VOTE),
    ("WEIGHT", 'a number or "{"', ADDITION),
    ("PERCENT", "a percentage", _SHARE),
    ("COUNT", "a number of cases", _SHARE),
    ("CLOSE_AND_READ", 'AND, OR, BARRIER or ")"', _SEARCH),
    ("_OF", '")"', _SHARE),
    ("CLOSE_SET", '"," or "}"', _SET),
    ("SET", "IF, ELSE, SET or TAGSET", _SHAPE),
    ("IF", "IF or ELSE", "a rule's name is one word, as in RULE case-after-preposition"),
    ("_OPEN_SET", '"{"', _SET),
    ("_THEN", "AND, OR or THEN", f"{_SHAPE}; a value with a blank goes in double quotes"),
    ("_OR", 'AND, OR or ")"', "a value with a blank goes in double quotes"),
    ("CLOSE", '")"', 'every "(" needs its ")"'),
    ("DIFFERS", '"=", "!=", MATCHES, IN or NOT IN', _SHAPE),
    ("_IN", "IN or MATCHES", _SHAPE),
    ("EQUALS", '"="', _SHAPE),
    ("WORD", "a name", _SHAPE),
    ("$END", "AND or OR", "a value with a blank goes in double quotes"),
)

#: Mistakes that their first characters give away.
_SAMPLES = (
    (r"[“”„«»‘’‚']", 'a value goes between two straight double quotes, such as ","'),
    (
        r'"(?!([^"\\\n]|\\["\\nrtbfu])*")',
        r"close the quotes on this line; inside them, write \" and \\",
    ),
    (r"\|", 'join alternatives with OR, or write "|" for the character'),
    (r"&", 'join conditions with AND, or write "&" for the character'),
    (r"=>", "a file is either a tree or IF/THEN rules; `metatag rules` turns a tree into rules"),
    (r"=", 'equality is a single "="; write "=" in quotes for the character'),
)
_FOUND = re.compile(r'"[^"\n]*"|\w+|\S')


def explain_syntax(error: UnexpectedInput, source: str, above: int) -> tuple[Diagnostic, int]:
    """The diagnostic, and the offset of what could not be read. `above` lines come before the source."""
    assert isinstance(error, UnexpectedToken | UnexpectedCharacters) and error.interactive_parser
    parser = error.interactive_parser
    accepted = parser.accepts()  # type: ignore[no-untyped-call]
    if not accepted or {"$END", "_OR"} <= accepted:
        # A lone condition may end here.
        accepted = {"$END"}
    elif "$END" in accepted:
        # A whole statement precedes the mistake: let the builder have it.
        parser.feed_eof()  # type: ignore[no-untyped-call]
    _, expected, hint = next(row for row in _EXPECTED if row[0] in accepted)
    if "WEIGHT" in accepted and "_OPEN_SET" not in accepted:
        expected, hint = "a weight", VOTE
    token: Token | None = getattr(error, "token", None)
    if token is not None and token.type == "$END":
        read = source[: token.end_pos or 0].rstrip()
        end = _span_at(source, len(read), 0, above)
        return Diagnostic("E006", end, f"expected {expected}, but the file ends", hint), len(source)
    # A token may begin with blanks.
    found = _FOUND.search(source, error.pos_in_stream or 0)
    assert found
    offset = found.start()
    if curly := CURLY.match(source, offset):
        span = _span_at(source, offset, len(curly[0]), above)
        return Diagnostic("E007", span, f"{curly[0]} is in curly quotes", _CURLY, straightened(curly)), offset
    for sample, sample_hint in _SAMPLES:
        if re.compile(sample).match(source, offset):
            hint = sample_hint
            break
    span = _span_at(source, offset, len(found[0]), above)
    shown = found[0] if found[0].isprintable() else ascii(found[0])
    return Diagnostic("E006", span, f"expected {expected}, found {shown}", hint), offset


def _span_at(source: str, offset: int, length: int, above: int) -> Span:
    line, column = above + source.count("\n", 0, offset) + 1, offset - source.rfind("\n", 0, offset)
    return Span(line, column, line, column + length)


def explain_addition(target: Text, is_number: bool) -> Diagnostic:
    what, meant = ("a number", "Score") if is_number else ("tags", "Candidates")
    message = f'a rule cannot add {what} to "{target.text}"'
    return Diagnostic("E008", target.span, message, f'did you mean "{meant}"?', meant)
