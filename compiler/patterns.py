"""Check the patterns of `MATCHES`, and word them for RE2.

RE2's own `\\w`, `\\d` and `\\s` know only ASCII, so they are spelt out as Unicode classes.
"""

import re

from ..grammar import nodes
from ..runtime.ir import Pattern

_CLASSES = {"w": r"\pL\pM\pN_", "d": r"\p{Nd}", "s": r"\s\pZ"}
_ESCAPE_OR_CLASS = re.compile(r"\\Q.*?(?:\\E|$)|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*\]")


def for_re2(pattern: str) -> str:
    r"""
    >>> print(for_re2(r"\d[\w-]\\d"))
    [\p{Nd}][\pL\pM\pN_-]\\d
    """
    return _ESCAPE_OR_CLASS.sub(_outside_class, pattern)


def _outside_class(found: re.Match[str]) -> str:
    if found[0][0] == "[":
        return re.sub(r"\\(.)", lambda escape: _CLASSES.get(escape[1], escape[0]), found[0])
    letter = found[0][1]
    members = _CLASSES.get(letter.lower())
    return f"[{'^' * letter.isupper()}{members}]" if members else found[0]


def grouping(rule: nodes.Rule) -> list[tuple[nodes.Text, str]]:
    """The patterns with groups that match wherever the rule holds, each with its feature."""
    plain = (term for term in rule.conditions if isinstance(term, nodes.Condition) and not term.negated)
    found = [(term.feature, term.operand.text) for term in plain if isinstance(term.operand, nodes.Pattern)]
    return [
        (name, text) for name, text in found if not fault_in(text) and Pattern(for_re2(text)).compiled.groups
    ]


def fault_in(pattern: str) -> tuple[str, str] | None:
    """What is wrong with a pattern, and a hint."""
    import re2

    for piece in _ESCAPE_OR_CLASS.findall(for_re2(pattern)):
        escapes = {piece[1]} if piece[0] == "\\" else set(re.findall(r"\\(.)", piece))
        if unfit := escapes & set("bBCWDS"):
            hint = r"for the value's ends write ^ and $, and for other characters a class such as [^\w-]"
            return f"\\{min(unfit)} would not know letters beyond ASCII here", hint
    try:
        Pattern(for_re2(pattern)).found_in("")
    except re2.error as error:
        hint = "patterns are RE2's, without back-references; for a look-ahead, add a second MATCHES"
        return error.args[0].decode(errors="replace"), hint
    return None
