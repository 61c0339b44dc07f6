"""Put rule files into the one layout, in place. Comments stay, and curly quotes become straight."""

from argparse import ArgumentParser, Namespace

from ..exits import note


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "rules",
        nargs="+",
        metavar="RULES",
        help="a tree or an IF/THEN file; - goes from standard input to output",
    )
    parser.add_argument(
        "--check", action="store_true", help="change nothing, and fail if a file needs formatting"
    )


def run(args: Namespace) -> int:
    from ...compiler.convert import format_file
    from ...grammar.diagnostics import RuleError

    failed = False
    for path in args.rules:
        try:
            if format_file(path, check=args.check) and (args.check or path != "-"):
                note(f"{path}: {'needs formatting' if args.check else 'formatted'}")
                failed |= args.check
        except (RuleError, OSError) as error:
            note(f"error: {path}: {error.strerror}" if isinstance(error, OSError) else error)
            failed = True
    return failed
