"""Train and run the base taggers: an HMM, and Brill's transformation-based tagger."""

from argparse import ArgumentParser, Namespace

from .arguments import add_output, add_reading, reading_options
from .guard import note
from .layout import counted
from .review import natural


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", required=True)
    train = actions.add_parser("train", help="train a tagger on gold tags", allow_abbrev=False)
    train.add_argument("--kind", choices=("hmm", "brill"), required=True, help="which tagger")
    tag = actions.add_parser("tag", help="tag tokenised text", allow_abbrev=False)
    tag.add_argument("model", metavar="MODEL", help="what `tagger train` wrote")
    tag.add_argument("input", metavar="INPUT", help="a tokenised file, with or without tags")
    folds = actions.add_parser("folds", help="write both taggers' held-out tags as TG3", allow_abbrev=False)
    folds.add_argument("--folds", type=natural, default=10, metavar="K", help="how many (default: 10)")
    for action in (train, folds):
        action.add_argument("input", metavar="CORPUS", help="a file with gold tags")
        action.add_argument("--order", type=int, choices=(2, 3), help="the HMM's n-grams (default: 3)")
        action.add_argument("--max-rules", type=natural, metavar="N", help="Brill's rules (default: 500)")
    for action, output in ((train, "MODEL"), (tag, "OUT"), (folds, "OUT.tg3")):
        add_output(action, output)
        add_reading(action)
        action.set_defaults(refuse=action.error)


def run(args: Namespace) -> int:
    from ..learning.taggers.folds import write_folds
    from ..learning.taggers.gold import read_gold
    from ..learning.taggers.model import format_model, load_model, train_tagger
    from ..learning.taggers.tagging import tag_file
    from ..runtime.output import protect, write_text

    if len(options := reading_options(args)) > 1:
        args.refuse("there is one input, so give each option once")
    settings = {name: value for name in ("order", "max_rules") if (value := getattr(args, name, None))}
    if args.action == "tag":
        protect([args.model], args.output)
        tagged = tag_file(load_model(args.model), args.input, args.output, options=options[0])
        note(f"tagged {counted(tagged, 'token')}")
    elif args.action == "folds":
        write_folds(args.input, args.output, folds=args.folds, options=options[0], progress=note, **settings)
    else:
        if args.max_rules if args.kind == "hmm" else args.order:
            args.refuse("--order goes with --kind hmm, and --max-rules with --kind brill")
        protect([args.input], args.output)
        gold = read_gold(args.input, options[0])
        write_text(args.output, format_model(train_tagger(gold, args.kind, **settings)))
        note(f"learned from {counted(len(gold.sentences), 'sentence')}")
    return 0
