"""Run the examples that rule files hold. The status is 1 if one fails."""

from argparse import ArgumentParser, Namespace

from ...review.wording import counted
from ..arguments import add_output, add_tagset
from ..exits import note


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("rules", nargs="+", metavar="RULES", help="an IF/THEN file; - is standard input")
    add_tagset(parser)
    add_output(parser)


def run(args: Namespace) -> int:
    from ...compiler.tagsets import named_files
    from ...review.examples.run import run_examples
    from ...runtime.output import protect, write_text

    results = [run_examples(path, tagset=args.tagset) for path in args.rules]
    for each in results:
        protect([each.rules.path, args.tagset, *named_files(each.rules)], args.output)
    write_text(args.output, "".join(f"{each}\n" for each in results if each.failures))
    for each in results:
        outcome = f"{counted(each.examples, 'example')}, {len(each.failures) or 'none'} failed"
        note(f"{each.rules.path}: {outcome if each.examples else 'there are no examples'}")
    return any(each.failures for each in results)
