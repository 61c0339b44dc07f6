"""Choose a file's reader, by its name where that is telling, and otherwise by its content."""

import os
import re

from ..errors import InputError, Pathname
from .reader import CONLLU, XML, Options, Reader
from .stream import CHUNK, Stream

XML_SUFFIXES = (".xml", ".tei")
COLUMN_SUFFIXES = (".conllu", ".vert", ".vrt", ".tg3", ".tsv", ".tab", ".conll")


def suffix_of(path: Pathname) -> str:
    return os.path.splitext(os.fspath(path).lower().removesuffix(".gz"))[1]


def open_views(path: Pathname, options: Options, default_suffix: str = "") -> dict[int, Reader]:
    """A reader for each tagger in the file, numbered from 1, and one numbered 0 for gold tags beside them."""
    streams, suffix = [Stream(path)], suffix_of(path)
    try:
        stream = streams[0]
        stream.look(CHUNK)
        if not stream.head.strip():
            raise InputError(f"{stream.name}: the file is empty, and holds no tokens")
        if _is_xml(stream.head, suffix):
            from .tei.reader import TeiReader

            return {1: TeiReader(stream, options)}
        from .columns.dialect import describe_columns
        from .columns.reader import ColumnReader

        stream.use_encoding(options.encoding or "utf-8")
        stream.refuse_mislabelled("give --encoding utf-8 for it")
        dialect, views = describe_columns(
            stream, options, suffix if suffix == ".conllu" else default_suffix or suffix
        )
        if len(views) > 1 and not stream.seekable:
            raise InputError(
                f"{stream.name}: several taggers' columns must come from a file, not from a pipe"
            )
        for _ in range(len(views) - 1):
            streams.append(Stream(path))
            streams[-1].look(CHUNK)
            streams[-1].use_encoding(stream.encoding)
        return {view: ColumnReader(each, dialect, views[view]) for view, each in zip(sorted(views), streams)}
    except BaseException:
        for stream in streams:
            stream.close()
        raise


def _is_xml(head: bytes, suffix: str) -> bool:
    if suffix in XML_SUFFIXES or suffix in COLUMN_SUFFIXES:
        return suffix in XML_SUFFIXES
    # A vertical may start with a tag too, but soon has a line of words and tabs without one.
    # Without its NULs, UTF-16 looks enough like ASCII.
    head = head.replace(b"\0", b"").lstrip(b"\xff\xfe\xef\xbb\xbf \t\r\n")
    row = rb">[ \t\r]*+\n(?:#[^\n>]*+\n|\r?\n)*+[^\s<>][^\n<>\t]*+\t[^\s<>]"
    return head.startswith(b"<") and (b"</w>" in head or not re.search(row, head))


def require_fitting_name(reader: Reader, output: Pathname | None) -> None:
    """Refuse to give a copy of the reader's file a name that says it has another format."""
    suffix = suffix_of(output or "")
    named = XML if suffix in XML_SUFFIXES else CONLLU if suffix == ".conllu" else None
    if named not in (None, reader.format) or (suffix in COLUMN_SUFFIXES and reader.format == XML):
        raise InputError(
            f"{output}: the output has the format of {reader.name}, {reader.format}, "
            f"so its name cannot end in {suffix}"
        )
