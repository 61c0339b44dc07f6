"""Write the 2009 training table, which Orange opens."""

from argparse import ArgumentParser, Namespace

from ..arguments import add_output, add_reading, add_tagset, reading_options
from ..exits import note


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("corpus", metavar="CORPUS", help="a TG3 file: word, gold tag and each tagger's tag")
    add_tagset(parser, required=True)
    add_output(parser, "OUT.tab")
    add_reading(parser)


def run(args: Namespace) -> None:
    from ...learning.orange import write_dataset

    rows = write_dataset(args.corpus, args.output, tagset=args.tagset, options=reading_options(args))
    note(f"{rows:,} rows")
