"""XML's syntax, as regular expressions over UTF-8 bytes.

They need only be right on well-formed XML, which `xml_check` sees to. There, a "<" outside a comment,
a CDATA section, a processing instruction or a declaration always opens a tag.
"""

import re
from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import NamedTuple

VALUE = rb"""(?:"[^"]*+"|'[^']*+')"""
_ATTRIBUTE = rb"\s++[^\s=<>/]++\s*+=\s*+" + VALUE
#: What follows the "<" of markup that hides its content. A DOCTYPE ends where its subset opens.
OPAQUE = rb"""!--.*?-->|!\[CDATA\[.*?]]>|\?.*?\?>|![A-Z](?:[^"'>\[]++|%b)*+[>\[]""" % VALUE
OPAQUE_MARKUP = rb"(?s)<(?:%b)" % OPAQUE
#: Any markup. A tag has four groups: an end tag's "/", the name, the attributes, and an empty tag's "/".
MARKUP = rb"(?s)<(?:%b|(/?)([^\s/<>!?]++)((?:%b)*+)\s*+(/?)>)" % (OPAQUE, _ATTRIBUTE)
_NAME_AND_VALUE = re.compile(rb"([^\s=]++)\s*+=\s*+(%b)" % VALUE)
_NOT_LAYOUT = re.compile(rb""""[^"]*+"|'[^']*+'|>[^\0]*+""")


class Layout(NamedTuple):
    """A token's start tag without its values. A file uses a handful."""

    element: bytes
    attributes: tuple[bytes, ...]
    #: Whether it has other white space than one blank before each attribute.
    loose: bool = False

    def split(self, names: Collection[bytes]) -> tuple[tuple[bytes, ...], ...]:
        """The attributes before the first of the names, those from it to the last, and those after."""
        places = [index for index, name in enumerate(self.attributes) if name in names]
        start, stop = places[0], places[-1] + 1
        return self.attributes[:start], self.attributes[start:stop], self.attributes[stop:]

    def has_any(self, names: frozenset[bytes]) -> bool:
        return not names.isdisjoint(self.attributes)

    def spell(self, names: Iterable[bytes], quote: bytes, opening: bytes = b"") -> bytes:
        """A pattern for some attributes, and then for the name of the one that is `opening`."""
        label = rb"\s++%b\s*+=\s*+" if self.loose else b" %b="
        whole = b"".join(label % re.escape(name) + b"%b[^%b]*+%b" % (quote, quote, quote) for name in names)
        return whole + (label % re.escape(opening) if opening else b"")


def attributes_in(text: bytes) -> dict[str, bytes]:
    """Each attribute's quoted value."""
    return {name.decode(): value for name, value in _NAME_AND_VALUE.findall(text)}


def layouts_of(tokens: Iterable[bytes]) -> list[Layout]:
    found = []
    for outline in dict.fromkeys(_NOT_LAYOUT.sub(b"", b"\0".join(tokens)).split(b"\0")):
        element, *names = re.findall(rb"[^\s<=/]+", outline) or [b""]
        loose = outline.removesuffix(b"/") != b"<" + element + b"".join(b" %b=" % name for name in names)
        found.append(Layout(element, tuple(names), loose))
    return found


@lru_cache(maxsize=64)
def token_pattern(
    elements: tuple[bytes, ...], layers: frozenset[bytes], layouts: tuple[Layout, ...], quote: bytes
) -> re.Pattern[bytes]:
    """Splits a text at every token's start tag, and at opaque markup, which may hide false ones.

    The first group is the match. Where a token is *familiar*, having one of the layouts and plain text
    inside, the match runs on to its end, and picks up the word and the attributes from the first to the
    last of those with the `layers`.
    """
    tagged = [layout for layout in layouts if layout.has_any(layers)]
    marks = [layout for layout in layouts if not layout.has_any(layers)]
    before = _either(_opening(each, tagged) + each.spell(each.split(layers)[0], quote) for each in tagged)
    # A token with an empty value may be white space, which the reader must look into.
    tag = _either(each.spell(each.split(layers)[1], quote).replace(b"]*+", b"]++") for each in tagged)
    after = _either(each.spell(each.split(layers)[2], quote) + rb"\s*+" * each.loose for each in tagged)
    bare = _either(_opening(each, marks) + each.spell(each.attributes, quote) for each in marks)
    tagged_end, bare_end = (_either(re.escape(each.element) for each in group) for group in (tagged, marks))
    return re.compile(
        rb"(?s)(<(?:(?:(?:%b)(%b)(?:%b)>" % (before, tag, after)
        # A mark's text serves as its tag, and must not start with a blank, as attributes do.
        + rb"|(?:%b)>(?!\s))" % bare
        + rb"([^<]++)</(?(2)(?:%b)|(?:%b))>[^<]*+" % (tagged_end, bare_end)
        # The last branch takes opaque markup that the chunk's end cuts short.
        + rb"|%b|%b|[!?].*))" % (_start_tag(elements), OPAQUE)
    )


@lru_cache(maxsize=64)
def value_pattern(name: bytes, layouts: tuple[Layout, ...], quote: bytes) -> re.Pattern[bytes]:
    """Splits tokens, each after a NUL, at one attribute's quoted value, or where it would be added."""
    known = _either(
        each.spell(each.split([name])[0], quote, name) for each in layouts if name in each.attributes
    )
    label = rb"\s++%b\s*+=\s*+" % re.escape(name)
    return re.compile(
        rb"(\0<[^\s/>]++(?:(?:%b)(?!\s)|(?:(?!%b)%b)*+(?:%b)?))(%b|)"
        % (known, label, _ATTRIBUTE, label, VALUE)
    )


def _start_tag(elements: tuple[bytes, ...]) -> bytes:
    names = [re.escape(name) for name in elements]
    # A plain <c> </c> is white space, and passing over it here saves taking it out later.
    plain = _either(rb"c(?!>\s++</)" if name == b"c" else name for name in names)
    return rb"(?:%b|[^\s/<>:!?]++:(?:%b))(?:%b)*+\s*+/?>" % (plain, _either(names), _ATTRIBUTE)


def _opening(layout: Layout, group: list[Layout]) -> bytes:
    """The element's name. Where its group has several, the end tag must be seen to have the same."""
    name = re.escape(layout.element)
    return name if len({each.element for each in group}) == 1 else rb"%b(?=[^<]*+</%b>)" % (name, name)


def _either(patterns: Iterable[bytes]) -> bytes:
    return b"|".join(dict.fromkeys(patterns) or [b"(?!)"])
