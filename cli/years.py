"""Tell years from other numbers in tagged text."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from .arguments import add_output, add_reading, reading_options
from .guard import note
from .layout import counted

if TYPE_CHECKING:
    from ..learning.years.features import YearSettings


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    train = actions.add_parser("train", help="count a model from labelled numbers", allow_abbrev=False)
    train.add_argument("input", metavar="CORPUS", help="a tagged file with YEAR and NUM labels")
    add_output(train, "MODEL")
    train.add_argument("--year-tag", metavar="TAG", help="take the numbers with this tag as the years")
    train.add_argument("--suffixes", metavar="LIST", help="what may end a year (default: tal,talet,tals,s)")
    train.add_argument("--original", action="store_true", help="only the two word classes, and no smoothing")
    train.add_argument("--features", metavar="LIST", help="as in shape:2,suffix,left-class,right-word")
    train.add_argument("--smoothing", metavar="N", help="what to add to each count (default: 0.1)")
    train.add_argument("--class-length", metavar="N", help="a word class is a tag's first N characters")
    tag = actions.add_parser("tag", help="label each number, with a probability", allow_abbrev=False)
    tag.add_argument("model", metavar="MODEL", help="what `years train` wrote")
    tag.add_argument("input", metavar="INPUT", help="a tagged file")
    add_output(tag, "OUT")
    place = "its attribute, MISC key or column (default: %(default)s)"
    tag.add_argument("--probability", default="cert", metavar="NAME", help=place)
    for action in (train, tag):
        action.add_argument("--label", default="type", metavar="NAME", help=place)
        add_reading(action)
        action.set_defaults(refuse=action.error)


def run(args: Namespace) -> int:
    from ..learning.years import tag_years, train_years
    from ..learning.years.marks import Names
    from ..learning.years.model_file import format_model, load_model
    from ..runtime.output import protect, write_text

    options, *others = reading_options(args)
    if others:
        args.refuse("there is one input, so give each option once")
    if args.action == "train":
        protect([args.input], args.output)
        names = Names(args.label)
        model = train_years(args.input, _settings(args), options=options, names=names, year_tag=args.year_tag)
        write_text(args.output, format_model(model))
        verb, counts = "learned from", model.totals
    else:
        protect([args.model], args.output)
        names = Names(args.label, args.probability)
        model = load_model(args.model)
        verb, counts = "marked", tag_years(model, args.input, args.output, options=options, names=names)
    note(f"{verb} {counted(counts.years, 'year')} and {counted(counts.numerals, 'numeral')}")
    if not any(counts):
        note("note: no word is a number; in a column file, --columns says where the words are")
    return 0


def _settings(args: Namespace) -> "YearSettings":
    from dataclasses import replace

    from ..learning.years import features

    settings = (
        features.YearSettings(features.ORIGINAL_FEATURES, 0) if args.original else features.YearSettings()
    )
    parsers: dict[str, Callable[[str], Any]] = {
        "features": features.parse_features,
        "smoothing": features.parse_smoothing,
        "suffixes": features.parse_suffixes,
        "class_length": features.parse_count,
    }
    for name, parse in parsers.items():
        if getattr(args, name) is not None:
            try:
                settings = replace(settings, **{name: parse(getattr(args, name))})
            except ValueError as error:
                args.refuse(f"--{name.replace('_', '-')}: {error}")
    return settings
