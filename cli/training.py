"""What `learn` and `eval --folds` share: the options that say what to learn."""

from argparse import ArgumentParser, Namespace
from typing import Any

from .arguments import natural


def add_learning(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("learning")
    size = group.add_mutually_exclusive_group()
    size.add_argument("--max-rules", type=natural, metavar="N", help="learn at most N rules (default: 300)")
    size.add_argument(
        "--best", action="store_true", help="learn weighted rules: more accurate, and many more"
    )
    group.add_argument("--to", choices=("rules", "tree"), help="the form to learn (default: rules)")
    group.add_argument("--keep", metavar="FILE", help="rules to leave on top, and to learn around")
    group.add_argument("--lexicon", metavar="FILE", help="forms with their analyses, which rules may ask")
    group.add_argument("--seed", type=int, metavar="N", help="the seed of all random choices (default: 0)")


def learning_options(args: Namespace) -> dict[str, Any]:
    """Those of the options of `add_learning` that were given, as the keywords of a command's function."""
    given = {name: getattr(args, name) for name in ("max_rules", "to", "keep", "lexicon", "seed")}
    given["best"] = args.best or None
    return {name: value for name, value in given.items() if value is not None}
