"""What `learn` and `eval --folds` share: the options that say what to learn, and reading the sample."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from .arguments import natural
from .review import open_texts

if TYPE_CHECKING:
    from ..learning.learn import Settings
    from ..learning.sample import Sample
    from ..learning.texts import Texts


def add_learning(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("learning")
    size = group.add_mutually_exclusive_group()
    size.add_argument("--max-rules", type=natural, metavar="N", help="learn at most N rules (default: 300)")
    size.add_argument(
        "--best", action="store_true", help="learn weighted rules: more accurate, and many more"
    )
    group.add_argument("--to", choices=("rules", "tree"), help="the form to learn (default: rules)")
    group.add_argument("--keep", metavar="FILE", help="rules to leave on top, and to learn around")
    group.add_argument("--seed", type=int, metavar="N", help="the seed of all random choices (default: 0)")
    parser.set_defaults(usage_error=parser.error)


def refuse_learning(args: Namespace) -> None:
    if args.max_rules or args.best or args.to or args.keep or args.seed is not None:
        args.usage_error("the options for learning go with --folds, not with --rules")


def open_sample(args: Namespace) -> "tuple[Texts, Sample, Settings]":
    if args.best and args.to == "tree":
        args.usage_error("a tree cannot hold the weighted rules of --best")
    from ..learning.keep import read_kept
    from ..learning.learn import Model, Settings
    from ..learning.sample import read_sample
    from ..runtime.output import protect

    protect([args.keep, args.tagset], args.output)
    texts = open_texts(args)
    kept, table = read_kept(args.keep, args.tagset)
    model: Model = "best" if args.best else args.to or "rules"
    return texts, read_sample(texts, table), Settings(model, args.max_rules, args.seed or 0, kept)
