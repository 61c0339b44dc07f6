"""Formats that are recognised only to be refused by name, since no option would make them readable."""

import re

from ..errors import InputError

_CONVERT = "which metatag does not read; convert it to CoNLL-U, TEI or columns"
_WORKBOOK = "save its table as CSV, or unpack it"
_BINARY = {
    b"PK\x03\x04": f"a zip archive, such as an .xlsx or .ods workbook; {_WORKBOOK}",
    b"\xd0\xcf\x11\xe0": "an .xls workbook or a Word document; save it as CSV or as text",
    b"BZh91AY&SY": "packed with bzip2; unpack it, or pack it with gzip",
    b"\xfd7zXZ\0": "packed with xz; unpack it, or pack it with gzip",
    b"%PDF-": f"a PDF document, {_CONVERT}",
}
_TEXT = {
    "a CG-3 stream": r'(?m)^"<[^\n]+>"[^\n\t]*+\n;?[\t ]++"[^\n]*" \S',
    "an Apertium stream": r"(?<![^\s\]$\ufeff])\^[^\s^$<][^\n^$<]{0,200}+(?:<[\w@.-]++>)++[^\n^$]{0,999}+\$",
    "JSON": r'\A\ufeff?\s*+(?:\[\s*+)*+\{\s*+"[^"\n]*+"\s*+:',
}
_FENCE = re.compile(r"\ufeff?\s*+```++[\w-]*+[ \t,;]*+[\r\n]")


def refuse_binary(head: bytes, name: str) -> None:
    for start, what in _BINARY.items():
        if head.startswith(start):
            raise InputError(f"{name}: this is {what}")


def refuse_text(head: str, name: str) -> None:
    start = head[:4_000]
    if _FENCE.match(start):
        raise InputError(f"{name}:1: this is a Markdown code fence; delete it, and the one that closes it")
    for what, pattern in _TEXT.items():
        found = re.search(pattern, start)
        # A column may well quote such an analysis.
        if found and "\t" not in start[start.rfind("\n", 0, found.start()) + 1 : found.start()].lstrip():
            raise InputError(f"{name}: this is {what}, {_CONVERT}")


def refuse_root(root: str, name: str) -> None:
    """`root` is the local name of an XML file's root."""
    if root == "FoLiA":
        raise InputError(f"{name}: this is FoLiA, {_CONVERT}, as folia2columns does")
