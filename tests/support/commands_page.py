"""The reference in docs/commands.md, written from the commands' own parsers. `make docs` runs this."""

from argparse import SUPPRESS, _SubParsersAction

from manual import ROOT, read

from metatag.cli.main import COMMANDS, command_parser

PAGE = "docs/commands.md"
MARK = "<!-- `make docs` writes the rest from the commands' --help. -->\n"
#: The group of options that most commands share, and that is listed once.
SHARED = "reading"


def parsers():
    """Each command's parser, or those of its subcommands."""
    for parser in map(command_parser, COMMANDS):
        nested = [action.choices for action in parser._actions if isinstance(action, _SubParsersAction)]
        yield from nested[0].values() if nested else [parser]


def spelling(action):
    value = "|".join(map(str, action.choices or [action.metavar or action.dest.upper()]))
    value = "" if action.nargs == 0 else value + "…" * (action.nargs in ("+", "*"))
    return f"{', '.join(action.option_strings)} {value}".strip()


def table(actions):
    yield from ("", "| Argument | Meaning |", "|---|---|")
    for action in actions:
        assert action.help, f"{spelling(action)} has no help"
        text = action.help % vars(action)
        cells = f"`{spelling(action)}`", text.replace("<", "&lt;")
        yield "| {} | {} |".format(*(cell.replace("|", r"\|") for cell in cells))


def synopsis(parser):
    needed = [spelling(action) for action in parser._actions if action.required]
    for group in parser._mutually_exclusive_groups:
        if group.required:
            needed.append(f"({' | '.join(map(spelling, group._group_actions))})")
    return " ".join([parser.prog, *needed, "[…]"])


def current_page():
    lines, shared = [], None
    for parser in parsers():
        group = next((group for group in parser._action_groups if group.title == SHARED), None)
        shared = shared or group
        own = [
            action
            for action in parser._actions
            if action.dest != "help"
            and action.help != SUPPRESS
            and not (group and action in group._group_actions)
        ]
        summary = " ".join((parser.description or "").split()).replace("<", "&lt;")
        lines += ["", f"## {parser.prog.removeprefix('metatag ')}", "", f"`{synopsis(parser)}`"]
        lines += ["", summary] * bool(summary)
        lines += table(sorted(own, key=lambda action: (bool(action.option_strings), not action.required)))
        lines += ["", "It also takes the [reading options](#reading-options)."] * bool(group)
    lines += ["", "## Reading options", "", shared.description, *table(shared._group_actions)]
    return read(PAGE).partition(MARK)[0] + MARK + "\n".join(lines) + "\n"


if __name__ == "__main__":
    (ROOT / PAGE).write_text(current_page(), "utf-8")
