"""Merge the bundled Slovene example, and show a few decisions with their rules."""

from argparse import ArgumentParser, Namespace


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="FOLDER", help="copy the example and its merged file here")


def run(args: Namespace) -> None:
    from ...review.demo import demo

    print(demo(args.output))
