"""XML's syntax, as regular expressions over UTF-8 bytes.

They need only be right on well-formed XML, which `xml_check` sees to. There, a "<" outside a comment,
a CDATA section, a processing instruction or a declaration always opens a tag.
"""

import re
from collections.abc import Iterable
from functools import lru_cache

VALUE = rb"""(?:"[^"]*+"|'[^']*+')"""
ATTRIBUTE = rb"\s++[^\s=<>/]++\s*+=\s*+" + VALUE
#: What follows the "<" of markup that hides its content. A DOCTYPE ends where its subset opens.
OPAQUE = rb"""!--.*?-->|!\[CDATA\[.*?]]>|\?.*?\?>|![A-Z](?:[^"'>\[]++|%b)*+[>\[]""" % VALUE
#: Any markup. Of a tag, the groups hold the "/" of an end tag, the name, the attributes and the "/" of an empty tag.
MARKUP = rb"(?s)<(?:%b|(/?)([^\s/<>!?]++)((?:%b)*+)\s*+(/?)>)" % (OPAQUE, ATTRIBUTE)
TOKEN_NAMES = (b"w", b"c", b"pc")
# A plain <c> </c> is white space, and passing over it here saves taking it out later.
_TOKEN_NAME = rb"w|c(?!>\s++</)|pc|[^\s/<>:!?]++:(?:w|c|pc)"

#: A start tag's attribute names, in order.
Layout = tuple[bytes, ...]


def _spelt(names: Iterable[bytes]) -> bytes:
    return b"".join(b' %b="[^"]*+"' % re.escape(name) for name in names)


def _either(patterns: Iterable[bytes]) -> bytes:
    return b"|".join(dict.fromkeys(patterns)) or b"(?!)"


def _up_to(name: bytes, layouts: Iterable[Layout]) -> tuple[bytes, bytes]:
    """From an element's name to an attribute's value: in the given layouts, and in any other."""
    wanted = re.escape(name)
    known = (
        b"%b %b=" % (_spelt(layout[: layout.index(name)]), wanted) for layout in layouts if name in layout
    )
    return _either(known), rb"(?:(?!\s++%b\s*+=)%b)*+(?:\s++%b\s*+=\s*+)?" % (wanted, ATTRIBUTE, wanted)


def token_pattern(tag: bytes, layouts: list[Layout]) -> re.Pattern[bytes]:
    """Splits a text at its tokens, and at opaque markup, which may hide false ones.

    The groups hold the token, its name, a mark where it has none of the layouts, its quoted tag, and its
    word. Spelling out the layouts lets the engine skip the general syntax, at half the cost. A token whose
    content is not plain text ends after its start tag, with no word.
    """
    known, other = _up_to(tag, layouts)
    untagged = _either(_spelt(layout) + b"(?=>)" for layout in layouts if tag not in layout)
    after = _either(
        _spelt(layout[layout.index(tag) + 1 :] if tag in layout else ()) + b">" for layout in layouts
    )
    return re.compile(
        rb"(?s)(<(?:(%b)" % _TOKEN_NAME
        + rb"(?:%b|%b|(?=[\s/>])()%b)" % (known, untagged, other)
        + rb"""("[^"]*+"|'[^']*+'|(?<!=))"""
        + rb"(?(3)(?:%b)*+\s*+/?>|(?:%b))" % (ATTRIBUTE, after)
        + rb"(?:(?<!/>)([^<]*+)</\2>[^<]*+|)"
        # The last branch takes opaque markup that the chunk's end cuts short.
        + rb"|%b|[!?].*))" % OPAQUE
    )


@lru_cache(maxsize=64)
def value_pattern(name: bytes, layouts: tuple[Layout, ...]) -> re.Pattern[bytes]:
    """Splits tokens, each after a NUL, at one attribute's quoted value, or at the place where it would be added."""
    known, other = _up_to(name, layouts)
    return re.compile(rb"(\0<[^\s/>]++(?:%b|%b))(%b|)" % (known, other, VALUE))
