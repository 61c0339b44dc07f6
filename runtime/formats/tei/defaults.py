"""Refuse a DTD whose default values would give tokens an analysis or a namespace that they do not show."""

import re
from collections.abc import Collection

from ...errors import InputError
from ..stream import Stream
from .patterns import MARKUP, VALUE
from .wellformed import Prolog

#: In an ATTLIST: an attribute's name, its type, and its default value if it has one.
_DEFINITION = (
    rb"\s([^\s\"']++)\s++(?:(?:NOTATION\s++)?\([^()]*+\)|\w++)\s++(?:#REQUIRED|#IMPLIED|(?:#FIXED\s++)?(%b))"
)


def refuse_defaults(
    stream: Stream, prolog: Prolog, tokens: Collection[bytes], names: Collection[bytes], uris: Collection[str]
) -> None:
    """`names` are the attributes read from the `tokens`, and `uris` the namespaces they may be in."""
    if not prolog.has_doctype:
        return
    head = stream.head.decode(stream.encoding, "replace")
    # A parameter entity may hold declarations too.
    for text in (head, *prolog.parameters):
        for markup in re.finditer(MARKUP, text.encode()):
            if markup[2]:
                break
            if not (declared := re.fullmatch(rb"(?s)<!ATTLIST\s++(\S++)(.*)", markup[0])):
                continue
            element = declared[1]
            for name, value in re.findall(_DEFINITION % VALUE, declared[2]):
                is_read = name in names and element.rpartition(b":")[2] in tokens
                is_scope = name.partition(b":")[0] == b"xmlns"
                # Such a default changes nothing where it repeats what holds anyway.
                is_idle = name == b"xmlns" and value[1:-1].decode() in uris
                is_idle |= prolog.prefixes.get(name[6:].decode()) == value[1:-1].decode()
                if value and (is_read or (is_scope and not is_idle)):
                    raise InputError(
                        f"{stream.name}: its DTD gives <{element.decode()}> a default {name.decode()}; "
                        "write the defaults out first, as `xmllint --dtdattr --dropdtd` does"
                    )
