"""Train a year tagger on a labelled file, and mark the years and numerals of another."""

from collections.abc import Iterator

from ...runtime.corpus import Corpus
from ...runtime.errors import InputError, Pathname
from ...runtime.formats.reader import Options
from ...runtime.output import open_output, protect
from .features import YearSettings
from .marks import Marks, Names
from .model import Counts, YearModel
from .text import Mention, first_view, passages

_SETTINGS, _OPTIONS, _NAMES = YearSettings(), Options(), Names()


def labelled_numbers(
    path: Pathname,
    settings: YearSettings = _SETTINGS,
    *,
    options: Options = _OPTIONS,
    names: Names = _NAMES,
    year_tag: str | None = None,
) -> Iterator[tuple[Mention, bool]]:
    """Each labelled candidate, and whether it is a year.

    With `year_tag`, the candidates with that tag are the years, and all others are numerals.
    """
    with Corpus([path], [options]) as corpus:
        cursor = first_view(corpus)
        marks = Marks(cursor, names)
        for passage in passages(cursor, settings):
            mentions = passage.mentions
            labels = [each.token.tag == year_tag for each in mentions] if year_tag else marks.labels(passage)
            for mention, is_year in zip(mentions, labels):
                if mention.number.is_candidate and is_year is not None:
                    yield mention, is_year


def train_years(
    path: Pathname,
    settings: YearSettings = _SETTINGS,
    *,
    options: Options = _OPTIONS,
    names: Names = _NAMES,
    year_tag: str | None = None,
) -> YearModel:
    model = YearModel(settings)
    for mention, is_year in labelled_numbers(path, settings, options=options, names=names, year_tag=year_tag):
        model.add(mention.values, is_year)
    if not all(model.totals):
        how = (
            f"years are the numbers tagged {year_tag}"
            if year_tag
            else f'a number\'s "{names.label}" must be YEAR or NUM; see --label and --year-tag'
        )
        years, numerals = model.totals
        raise InputError(
            f"{path}: training needs years and numerals, but found {years} and {numerals}; {how}"
        )
    return model


def tag_years(
    model: YearModel,
    path: Pathname,
    output: Pathname | None = None,
    *,
    options: Options = _OPTIONS,
    names: Names = _NAMES,
) -> Counts:
    """Write the file with a label and its probability on each number, and count the labels."""
    protect([path], output)
    found = Counts()
    with Corpus([path], [options]) as corpus, open_output(output) as file:
        cursor = first_view(corpus)
        marks, reader = Marks(cursor, names), cursor.reader
        for passage in passages(cursor, model.settings):
            answers = [model.classify(mention.number, mention.values) for mention in passage.mentions]
            file.writelines(reader.restore(marks.marked(passage, answers)))
            for answer in answers:
                found = found.plus(answer.is_year)
        file.writelines(reader.restore(reader.tail))
    return found
