"""Tell years from other numbers in tagged text."""

from argparse import ArgumentParser, Namespace

from ...review.wording import counted
from ..actions import add_actions, input_options
from ..exits import note

_ACTIONS = {
    "train": ("count a model from labelled numbers", "MODEL"),
    "tag": ("label each number, with a probability", "OUT"),
}
_TRAINING = ("year_tag", "suffixes", "original", "features", "smoothing", "class_length", "label")


def configure(parser: ArgumentParser) -> None:
    train, tag = add_actions(parser, _ACTIONS)
    train.add_argument("input", metavar="CORPUS", help="a tagged file with YEAR and NUM labels")
    train.add_argument("--year-tag", metavar="TAG", help="take the numbers with this tag as the years")
    train.add_argument("--suffixes", metavar="LIST", help="what may end a year (default: tal,talet,tals,s)")
    train.add_argument("--original", action="store_true", help="only the two word classes, and no smoothing")
    train.add_argument("--features", metavar="LIST", help="with weights, as in shape,suffix,left-word:0.5")
    train.add_argument("--smoothing", metavar="N", help="what to add to each count (default: 0.5)")
    train.add_argument("--class-length", metavar="N", help="a word class is a tag's first N characters")
    tag.add_argument("model", metavar="MODEL", help="what `years train` wrote")
    tag.add_argument("input", metavar="INPUT", help="a tagged file")
    place = "attribute, MISC key or column (default: %(default)s)"
    for action in (train, tag):
        action.add_argument("--label", default="type", metavar="NAME", help=f"the label's {place}")
    tag.add_argument("--probability", default="cert", metavar="NAME", help=f"the probability's {place}")


def run(args: Namespace) -> int:
    from ...companions.years.commands import tag_years, train_years
    from ...companions.years.settings import SettingError

    options = input_options(args)
    if args.action == "train":
        settings = {name: getattr(args, name) for name in _TRAINING}
        try:
            verb, counts = "learned from", train_years(args.input, args.output, options=options, **settings)
        except SettingError as error:
            args.refuse(str(error))
    else:
        names = {"label": args.label, "probability": args.probability}
        verb, counts = "marked", tag_years(args.model, args.input, args.output, options=options, **names)
    note(f"{verb} {counted(counts.years, 'year')} and {counted(counts.numerals, 'numeral')}")
    if not any(counts):
        note("note: no word is a number; in a column file, --columns says where the words are")
    return 0
