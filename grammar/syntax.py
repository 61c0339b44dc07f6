"""Load the two grammars, and follow one through a text that need not be whole."""

import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from lark import Lark, UnexpectedInput

Form = Literal["rules", "tree"]
#: The words that start a statement, as alternatives for a regular expression.
STATEMENT_KEYWORDS = (
    "if|else|rule|include|lexicon|example|counterexample|set|tagset|taggers|allow|confidence|tag"
)


class Token(NamedTuple):
    #: A terminal of the grammar.
    kind: str
    text: str
    end: int


@cache
def lark(form: Form, builder: Any = None) -> Lark:
    """A form's parser. It hands what it reads to the builder, if there is one."""
    grammar = Path(__file__).with_name(f"{form}.lark").read_text(encoding="utf-8")
    comments = {"COMMENT": builder.comment} if builder else {}
    starts = ["start", "either"] if form == "rules" else ["start", "choice", "share"]
    return Lark(grammar, parser="lalr", start=starts, transformer=builder, lexer_callbacks=comments)


def is_plain_word(text: str) -> bool:
    """Whether a value needs no quotes."""
    return bool(_word().fullmatch(text))


@cache
def _word() -> re.Pattern[str]:
    # Building a parser takes longer than formatting a small file, so this asks the one that reads rules.
    from .rule_parser import parser

    return re.compile(parser().get_terminal("WORD").pattern.to_regexp())


def follow(form: Form, text: str) -> tuple[list[Token], set[str]]:
    """The tokens before the first mistake, and the kinds of token that could come after them."""
    parser: Any = lark(form).parse_interactive(text, "start")
    tokens: list[Token] = []
    with suppress(UnexpectedInput):
        for token in parser.iter_parse():
            if token.type not in (expected := parser.accepts()):
                return tokens, expected
            tokens.append(Token(token.type, token.value, token.end_pos))
    return tokens, parser.accepts()
