"""Train and run the base taggers: an HMM, and Brill's transformation-based tagger."""

from argparse import ArgumentParser, Namespace

from ...review.wording import counted
from ..actions import add_actions, input_options
from ..arguments import natural
from ..exits import note

_ACTIONS = {
    "train": ("train a tagger on gold tags", "MODEL"),
    "tag": ("tag tokenised text", "OUT"),
    "folds": ("tag a gold corpus with both taggers, fold by fold, so that `learn` can use it", "OUT.tg3"),
}


def configure(parser: ArgumentParser) -> None:
    train, tag, folds = add_actions(parser, _ACTIONS)
    train.add_argument("--kind", choices=("hmm", "brill"), required=True, help="which tagger")
    tag.add_argument("model", metavar="MODEL", help="what `tagger train` wrote")
    tag.add_argument("input", metavar="INPUT", help="a tokenised file, with or without tags")
    folds.add_argument("--folds", type=natural, default=10, metavar="K", help="how many (default: 10)")
    for action in (train, folds):
        action.add_argument("input", metavar="CORPUS", help="a file with gold tags")
        action.add_argument("--order", type=int, choices=(2, 3), help="the HMM's n-grams (default: 3)")
        action.add_argument("--max-rules", type=natural, metavar="N", help="Brill's rules (default: 500)")


def run(args: Namespace) -> int:
    options = input_options(args)
    if args.action == "tag":
        from ...companions.taggers.tag import tag_file

        note(f"tagged {counted(tag_file(args.model, args.input, args.output, options=options), 'token')}")
        return 0
    from ...companions.taggers.train import train_tagger, write_folds

    settings = {name: value for name in ("order", "max_rules") if (value := getattr(args, name))}
    if args.action == "folds":
        write_folds(args.input, args.output, folds=args.folds, options=options, progress=note, **settings)
    else:
        if args.max_rules if args.kind == "hmm" else args.order:
            args.refuse("--order goes with --kind hmm, and --max-rules with --kind brill")
        sentences = train_tagger(args.input, args.output, kind=args.kind, options=options, **settings)
        note(f"learned from {counted(sentences, 'sentence')}")
    return 0
