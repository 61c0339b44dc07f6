"""Choose a file's reader, by its name where that is telling, and otherwise by its content."""

import os
import re

from ..errors import InputError, Pathname
from .reader import CONLLU, TAGGED_TEXT, XML, Options, Reader
from .stream import CHUNK, Stream
from .unread import refuse_binary, refuse_text

XML_SUFFIXES = (".xml", ".tei")
COLUMN_SUFFIXES = (".conllu", ".conllup", ".cupt", ".conll", ".vert", ".vrt", ".tg3", ".tsv", ".tab", ".csv")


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
        refuse_binary(stream.head, stream.name)
        if _is_xml(stream.head, suffix, options):
            from .tei.reader import TeiReader

            return {1: TeiReader(stream, options)}
        from .columns.describe import describe_columns
        from .columns.reader import ColumnReader
        from .tagged_text import TaggedTextReader, text_layout

        stream.use_encoding(options.encoding or "utf-8")
        stream.refuse_mislabelled("give --encoding utf-8 for it")
        head = stream.first_lines()
        refuse_text(head, stream.name)
        if suffix not in COLUMN_SUFFIXES and (layout := text_layout(head)):
            return {1: TaggedTextReader(stream, layout, options)}
        described = describe_columns(head, options, suffix, stream.name, default_suffix)
        views = sorted(described.views)
        for _ in range(len(views) - 1):
            streams.append(stream.twin())
        return {view: ColumnReader(each, options, described, view) for view, each in zip(views, streams)}
    except BaseException:
        for stream in streams:
            stream.close()
        raise


def _is_xml(head: bytes, suffix: str, options: Options) -> bool:
    if suffix in XML_SUFFIXES or suffix in COLUMN_SUFFIXES:
        return suffix in XML_SUFFIXES
    # Without its NULs, UTF-16 looks enough like ASCII.
    head = head.replace(b"\0", b"").lstrip(b"\xff\xfe\xef\xbb\xbf \t\r\n")
    if not head.startswith(b"<"):
        return False
    if options.token_element or re.search(rb"</(?:w|tok)>|<(?:word|t) [^<>]*(?:form|word)=", head):
        return True
    # A vertical may start with a tag too, but soon has a line of words and tabs without one.
    row = rb">[ \t\r]*+\n(?:#[^\n>]*+\n|\r?\n)*+[^\s<>][^\n<>\t]*+\t[^\s<>]"
    tagged_words = rb"(?i:<s|<p|<text)[^<>]*+>(?:\s++[^\s<>]+[/_][^\s<>/_]++){2}"
    return not re.search(row, head) and not re.search(tagged_words, head)


def require_fitting_name(reader: Reader, output: Pathname | None) -> None:
    """Refuse to give a copy of the reader's file a name that says it has another format."""
    suffix = suffix_of(output or "")
    named = XML if suffix in XML_SUFFIXES else CONLLU if suffix == ".conllu" else None
    if named not in (None, reader.format) or (
        suffix in COLUMN_SUFFIXES and reader.format in (XML, TAGGED_TEXT)
    ):
        raise InputError(
            f"{output}: the output has the format of {reader.name}, {reader.format}, "
            f"so its name cannot end in {suffix}"
        )
