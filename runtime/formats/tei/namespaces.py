"""Which elements with a token's name are not the text's tokens, by where they stand.

A token is in TEI's namespace, in the root's, or in none. The originals in a `choice` are noted too: a tagger
tags the regular form and leaves them bare.
"""

import re
from typing import NamedTuple

from .entities import ORIGINALS, Entities
from .patterns import MARKUP, VALUE
from .wellformed import Prolog

_TEI = "http://www.tei-c.org/ns/1.0"


class _Scope(NamedTuple):
    #: The element that opened it, and how many such elements are open in it.
    name: bytes
    depth: int
    #: The prefixes that tokens may have. b"" is no prefix.
    prefixes: frozenset[bytes]
    in_choice: bool = False
    original: bool = False


class Scopes:
    def __init__(self, prolog: Prolog, entities: Entities, tokens: tuple[bytes, ...]) -> None:
        self._tokens = tokens
        self._entities = entities
        #: The namespaces that tokens may be in.
        self.namespaces = {"", _TEI, prolog.namespace}
        declared = {None: "", **prolog.prefixes}
        prefixes = frozenset(
            (prefix or "").encode() for prefix, uri in declared.items() if uri in self.namespaces
        )
        self._stack = [_Scope(b"", 1, prefixes)]
        #: Declarations that change nothing outside every scope, such as the root's own.
        self._idle = [
            f'xmlns{f":{prefix}" if prefix else ""}="{uri}"'.encode()
            for prefix, uri in declared.items()
            if uri.isprintable() and not re.search('[&"]|xmlns', uri + (prefix or ""))
        ]
        #: The names that tokens have outside every scope.
        self.usual_names = [(p + b":" + name).lstrip(b":") for p in sorted(prefixes) for name in tokens]

    def matter(self, text: bytes) -> bool:
        """Whether `walk` must see this piece of the file. Most pieces open no scope and lie in none."""
        return len(self._stack) > 1 or b"choice" in text or self.declares(text)

    def declares(self, text: bytes) -> bool:
        """Whether it declares a namespace otherwise than the root does."""
        return b"xmlns" in text and text.count(b"xmlns") > sum(map(text.count, self._idle))

    def open_after(self, text: bytes, before: list[bytes]) -> list[bytes]:
        """The open elements, tokens aside. One that declares a namespace gets a name that closes nothing."""
        tokens = b"|".join(map(re.escape, self._tokens))
        tags = rb"(?s)<(?!/?(?:%b)[\s/>])%b" % (tokens, MARKUP.removeprefix(rb"(?s)<"))
        stack = before.copy()
        for closing, name, attributes, empty in re.findall(tags, text):
            if closing:
                del stack[-1:]
            elif name and not empty:
                stack.append(b"?" if stack and self.declares(attributes) else name)
        return stack

    def walk(self, text: bytes) -> dict[int, bool]:
        """The offsets of the start tags that are foreign (True), or are originals (False)."""
        found = {}
        stack = self._stack
        for markup in re.finditer(MARKUP, text):
            closing, name, attributes, empty = markup.groups()
            scope = stack[-1]
            if closing and name == scope.name:
                stack[-1:] = [scope._replace(depth=scope.depth - 1)] if scope.depth > 1 else []
            if closing or not name:
                continue
            prefix, _, local = name.rpartition(b":")
            prefixes = self._declare(scope.prefixes, attributes) if b"xmlns" in attributes else scope.prefixes
            state = (
                prefixes,
                scope.in_choice or local == b"choice",
                scope.original or (scope.in_choice and local in ORIGINALS),
            )
            if local in self._tokens and (prefix not in prefixes or scope.original):
                found[markup.start()] = prefix not in prefixes
            if not empty and state != scope[2:]:
                stack.append(_Scope(name, 1, *state))
            elif not empty and name == scope.name:
                stack[-1] = scope._replace(depth=scope.depth + 1)
        return found

    def _declare(self, prefixes: frozenset[bytes], attributes: bytes) -> frozenset[bytes]:
        for name, uri in re.findall(rb"([^\s=]++)\s*=\s*(%b)" % VALUE, attributes):
            keyword, _, prefix = name.partition(b":")
            if keyword == b"xmlns":
                ours = self._entities.value(uri) in self.namespaces
                prefixes = prefixes | {prefix} if ours else prefixes - {prefix}
        return prefixes
