"""Read a gold corpus into memory, as sentences of words with their tags."""

from collections.abc import Iterable, Iterator, Sized
from itertools import islice, pairwise
from typing import NamedTuple

from ...runtime.cache import Cache
from ...runtime.corpus.inputs import Corpus
from ...runtime.corpus.tokens import batches
from ...runtime.errors import InputError, Pathname
from ...runtime.formats.reader import Options
from ...runtime.tags.layers import layers_of
from ...runtime.tags.tagset import Tagset, UdTagset

#: Each word with its tag, which is "" where the corpus gives none.
Sentence = list[tuple[str, str]]
AUTO = Options()


class Gold(NamedTuple):
    sentences: list[Sentence]
    #: Whether the tags are UD analyses, which go to UPOS and FEATS.
    is_ud: bool = False


def read_gold(path: Pathname, options: Options = AUTO) -> Gold:
    """The file's gold column if it has one, and otherwise its first tags."""
    sentences: list[Sentence] = []
    with Corpus([path], [options]) as corpus:
        cursor = corpus.taggers[0] if corpus.gold is None else corpus.gold
        spelt = Cache(cursor.reader.spell)
        for table in batches(cursor.chunks({"starts"})):
            tagged = list(zip(spelt.each(table.words), table.taggers[0].tags))
            sentences += (tagged[rows.start : rows.stop] for rows in table.sentences)
    if not any(tagged_only(sentences)):
        raise InputError(f"{path}: no token has a tag to learn from")
    tags = {tag for sentence in sentences for _, tag in sentence} - cursor.reader.marks
    is_ud = not any(layers_of(tag).xpos for tag in tags)
    whole = Cache((UdTagset() if is_ud else Tagset()).whole)
    return Gold([[(word, whole[tag]) for word, tag in sentence] for sentence in sentences], is_ud)


def tagged_only(sentences: Iterable[Sentence]) -> list[Sentence]:
    kept = ([token for token in sentence if token[1]] for sentence in sentences)
    return list(filter(None, kept))


def words_of(sentences: Iterable[Sentence]) -> list[list[str]]:
    return [[word for word, _ in sentence] for sentence in sentences]


def regrouped(tags: Iterable[str], sentences: Iterable[Sized]) -> list[list[str]]:
    """A text's tags, sentence by sentence."""
    stream = iter(tags)
    return [list(islice(stream, len(words))) for words in sentences]


def splits(sentences: list[Sentence], folds: int) -> Iterator[tuple[list[Sentence], list[Sentence]]]:
    """The training part and the held-out part of each standard fold."""
    for start, stop in pairwise(-(-fold * len(sentences) // folds) for fold in range(folds + 1)):
        yield sentences[:start] + sentences[stop:], sentences[start:stop]
