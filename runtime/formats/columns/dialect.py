"""How one column file lays out its lines."""

from typing import NamedTuple

BOM = "\ufeff".encode()
#: The separators of files in which a cell that holds one is put in quotes.
CSV_SEPARATORS = (b",", b";")


class Dialect(NamedTuple):
    width: int
    #: The index of the word's column.
    word: int = 0
    newline: bytes = b"\n"
    separator: bytes = b"\t"
    #: The byte-order mark, the title and the header row.
    opening: bytes = b""
    #: Whether the opening ends in a header row.
    has_header: bool = False
    #: Whether every text is in quotes.
    quoted: bool = False
    #: Whether it is of the CoNLL family, where `#` starts a comment and quotes are plain characters.
    conll: bool = False
    #: The index of the column that numbers a sentence's words. A range there, such as 1-2, is no token.
    number: int | None = None
    #: Whether any number of columns may follow the first `width`.
    ragged: bool = False
    #: Whether a run of tabs is one separator.
    padded: bool = False
    #: In a vertical, the characters that are written as entities. None where entities mean nothing.
    escaped: str | None = None
    #: The columns whose values change where a sentence starts.
    sentence_ids: tuple[int, ...] = ()
    #: The tags that end a sentence, in a file that marks none.
    final_tags: frozenset[str] = frozenset()

    @property
    def is_csv(self) -> bool:
        return self.separator in CSV_SEPARATORS

    @property
    def is_conllu(self) -> bool:
        """CoNLL-U and CoNLL-U Plus, but not CoNLL-2009."""
        return self.conll and not self.ragged
