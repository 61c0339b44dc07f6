"""What `learn` and `eval --folds` share: the options that say what to learn, and reading the sample."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING, Any, Literal

from .arguments import natural

if TYPE_CHECKING:
    from ..learning.learn import Settings
    from ..learning.sample import Sample
    from ..learning.texts import Paths, Reading, Texts
    from ..runtime.errors import Pathname

Form = Literal["rules", "tree"]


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


def learning_options(args: Namespace) -> dict[str, Any]:
    """Those of the options of `add_learning` that were given, as the keywords of a command's function."""
    given = {name: getattr(args, name) for name in ("max_rules", "to", "keep", "seed")}
    given["best"] = args.best or None
    return {name: value for name, value in given.items() if value is not None}


def open_texts(
    inputs: "Paths",
    keep: "Pathname | None",
    *,
    gold: "Pathname | None",
    tagset: "Pathname | None",
    strict: bool,
    options: "Reading | None",
) -> "Texts":
    """The texts to learn from, which know every file that no output may replace."""
    from ..learning.texts import Texts

    return Texts(inputs, gold, options, strict=strict, rules=[path for path in (keep, tagset) if path])


def open_sample(
    texts: "Texts",
    tagset: "Pathname | None",
    max_rules: int | None,
    best: bool,
    to: Form,
    keep: "Pathname | None",
    seed: int,
) -> "tuple[Sample, Settings]":
    from ..runtime.errors import UsageError

    if to not in ("rules", "tree"):
        raise UsageError(f'the form to learn is "rules" or "tree", not {to!r}')
    if best and to == "tree":
        raise UsageError("a tree cannot hold the weighted rules of --best")
    if max_rules is not None and (best or max_rules < 1):
        raise UsageError("--max-rules takes a whole number from 1, and does not go with --best")
    from ..learning.keep import read_kept
    from ..learning.learn import Settings
    from ..learning.sample import read_sample

    kept, table = read_kept(keep, tagset)
    return read_sample(texts, table), Settings("best" if best else to, max_rules, seed, kept)
