"""Train a year tagger on a labelled file, and mark the years and numerals of another."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from ...runtime.corpus.inputs import Corpus
from ...runtime.errors import InputError, Pathname
from ...runtime.formats.detect import require_fitting_name
from ...runtime.formats.reader import Options
from ...runtime.output import open_output, protect, write_text
from .labels import Marks, Names
from .mentions import first_view, passages
from .model_file import format_model, load_model
from .naive_bayes import Counts, YearModel
from .settings import DEFAULT, ORIGINAL, YearSettings, changed

#: A candidate's features, and whether it is a year.
Example = tuple[dict[str, str], bool]
_AUTO, _NAMES = Options(), Names()


def train_years(
    corpus: Pathname,
    output: Pathname | None = None,
    *,
    year_tag: str | None = None,
    suffixes: str | Sequence[str] | None = None,
    original: bool = False,
    features: str | Mapping[str, float] | None = None,
    smoothing: str | float | None = None,
    class_length: str | int | None = None,
    label: str = _NAMES.label,
    options: Options = _AUTO,
) -> Counts:
    """Write a model of the corpus's years and numerals, and count them.

    With `year_tag`, the candidates with that tag are the years, and all others are numerals.
    """
    settings = changed(ORIGINAL if original else DEFAULT, features, smoothing, suffixes, class_length)
    protect([corpus], output)
    model = fit(settings, examples(corpus, settings, year_tag=year_tag, label=label, options=options))
    if not all(model.totals):
        how = (
            f"years are the numbers tagged {year_tag}"
            if year_tag
            else f'a number\'s "{label}" must be YEAR or NUM; see --label and --year-tag'
        )
        years, numerals = model.totals
        raise InputError(
            f"{corpus}: training needs years and numerals, but found {years} and {numerals}; {how}"
        )
    write_text(output, format_model(model))
    return model.totals


def tag_years(
    model: Pathname,
    corpus: Pathname,
    output: Pathname | None = None,
    *,
    label: str = _NAMES.label,
    probability: str = _NAMES.probability,
    options: Options = _AUTO,
) -> Counts:
    """Write the corpus with a label and its probability on each number, and count the labels."""
    protect([model, corpus], output)
    tagger, found = load_model(model), Counts()
    with Corpus([corpus], [options]) as text, open_output(output) as file:
        cursor = first_view(text)
        marks, reader = Marks(cursor, Names(label, probability)), cursor.reader
        require_fitting_name(reader, output)
        for passage in passages(cursor, tagger.settings):
            answers = [tagger.classify(mention.values) for mention in passage.mentions]
            file.writelines(reader.restore(marks.marked(passage, answers)))
            for answer in answers:
                found = found.plus(answer.is_year)
        file.writelines(reader.restore(reader.tail))
    return found


def examples(
    corpus: Pathname,
    settings: YearSettings = DEFAULT,
    *,
    year_tag: str | None = None,
    label: str = _NAMES.label,
    options: Options = _AUTO,
) -> Iterator[Example]:
    with Corpus([corpus], [options]) as text:
        cursor = first_view(text)
        marks = Marks(cursor, Names(label))
        for passage in passages(cursor, settings):
            mentions = passage.mentions
            labels = [each.token.tag == year_tag for each in mentions] if year_tag else marks.labels(passage)
            for mention, is_year in zip(mentions, labels):
                if mention.values and is_year is not None:
                    yield mention.values, is_year


def fit(settings: YearSettings, labelled: Iterable[Example]) -> YearModel:
    model = YearModel(settings)
    for values, is_year in labelled:
        model.add(values, is_year)
    return model
