"""Serve an editor over standard input and output: diagnostics, completion, hover, formatting and fixes."""

import sys
from argparse import ArgumentParser, Namespace

from ..arguments import add_tagset


def configure(parser: ArgumentParser) -> None:
    add_tagset(parser)
    parser.add_argument("--stdio", action="store_true", help="accepted because some editors pass it")


def run(args: Namespace) -> int:
    from importlib.util import find_spec

    from ...runtime.errors import InputError
    from ...runtime.tags.tagset import read_table

    if not find_spec("pygls"):
        raise InputError("the language server needs pygls: in metatag's checkout, run pip install '.[lsp]'")
    from ...editors.server import serve

    table = read_table(args.tagset) if args.tagset else None
    # pygls closes the stream that it is given.
    with open(sys.stdout.fileno(), "wb", closefd=False) as stream:
        return serve(stream, table)
