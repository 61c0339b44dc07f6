"""Pair the files of several folders by their relative paths."""

import os
from collections.abc import Sequence
from typing import NamedTuple
from unicodedata import normalize

from ..errors import InputError, Pathname
from ..formats.detect import COLUMN_SUFFIXES, XML_SUFFIXES, suffix_of

_CORPUS_SUFFIXES = (*XML_SUFFIXES, *COLUMN_SUFFIXES)


class Pairing(NamedTuple):
    #: The path within the first folder that has the file.
    relative: str
    #: The file in each folder that has it.
    paths: list[str]
    #: The folders that lack it.
    missing: list[str]


def pair_files(roots: Sequence[Pathname]) -> list[Pairing]:
    """Every file of every folder but hidden ones, in the order of their paths.

    A file without a namesake pairs with one that differs only in format, as `a.ana.xml` and `a.conllu.gz` do.
    """
    folders = [os.fspath(root) for root in roots]
    for folder in folders:
        if not os.path.isdir(folder):
            raise InputError(f"{folder}: this is not a folder; give folders only, or files only")
    listings = [_files(folder) for folder in folders]
    stems = [_by_stem(listing) for listing in listings]
    pairings = []
    for index, listing in enumerate(listings):
        for relative in sorted(listing):
            pairing = Pairing(relative, [], [])
            for folder, unused, others in zip(folders, listings, stems):
                name = relative if relative in unused else None
                if not name and stem_of(relative) in stems[index] and others.get(stem_of(relative)) in unused:
                    name = others[stem_of(relative)]
                if name:
                    unused.remove(name)
                    pairing.paths.append(os.path.join(folder, name))
                else:
                    pairing.missing.append(folder)
            pairings.append(pairing)
    if not pairings:
        raise InputError(f"{folders[0]}: the folder holds no files")
    return sorted(pairings)


def _files(root: str) -> set[str]:
    def fail(error: OSError) -> None:
        raise error

    found = set()
    seen = set()
    for folder, folders, files in os.walk(root, onerror=fail, followlinks=True):
        seen.add(os.path.realpath(folder))
        # A link back to a folder already walked would never end.
        folders[:] = [
            name
            for name in sorted(folders)
            if not name.startswith(".") and os.path.realpath(os.path.join(folder, name)) not in seen
        ]
        found |= {
            os.path.relpath(os.path.join(folder, name), root) for name in files if not name.startswith(".")
        }
    return found


def stem_of(relative: str) -> str:
    # Some file systems keep the accents in a name decomposed.
    stem = normalize("NFC", relative).removesuffix(".gz")
    return os.path.splitext(stem)[0].removesuffix(".ana") if suffix_of(stem) in _CORPUS_SUFFIXES else stem


def _by_stem(listing: set[str]) -> dict[str, str]:
    """The files whose stem no other shares."""
    groups: dict[str, list[str]] = {}
    for relative in listing:
        groups.setdefault(stem_of(relative), []).append(relative)
    return {stem: names[0] for stem, names in groups.items() if len(names) == 1}
