"""Replace each <ALT> block of a HAREM alignment file by the reading most favourable to the system."""

from argparse import ArgumentParser, Namespace

from ...review.wording import counted
from ..arguments import add_output
from ..exits import note


def configure(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("file", nargs="?", metavar="FILE", help="the alignment file")
    source.add_argument("-alinhamento", metavar="FILE", help="the same, as ALTinaID names it")
    add_output(parser, "OUT")
    parser.add_argument(
        "--encoding", default="iso-8859-1", metavar="NAME", help="of input and output (default: %(default)s)"
    )
    parser.add_argument("--debug", action="store_true", help="print every reading, with its scores")
    parser.add_argument("-depurar", choices=("sim", "nao", "não"), help="sim is the same as --debug")


def run(args: Namespace) -> int:
    from ...companions.alt.select import select_alternatives

    debug = args.debug or args.depurar == "sim"
    path = args.file if args.alinhamento is None else args.alinhamento
    blocks = select_alternatives(path, args.output, encoding=args.encoding, debug=debug)
    note(f"{counted(blocks, '<ALT> block')} {'scored' if debug else 'resolved'}")
    return 0
