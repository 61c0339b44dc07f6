"""Find the mistakes in rule files. The status is 1 if there is an error, or with --strict a warning."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from ..arguments import add_output, add_tagset
from ..exits import note

if TYPE_CHECKING:
    from ...compiler.checks.check import Checked


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "rules", nargs="+", metavar="RULES", help="a tree or an IF/THEN file; - is standard input"
    )
    add_tagset(parser)
    parser.add_argument(
        "--json", action="store_true", help="print a JSON list with an object for each finding"
    )
    parser.add_argument(
        "--fix", action="store_true", help="add a missing ELSE, so that a file means what it used to"
    )
    parser.add_argument("--strict", action="store_true", help="fail on warnings too")
    parser.add_argument(
        "--ignore",
        action="append",
        default=[],
        type=str.upper,
        metavar="CODE",
        help="leave out a warning, as W004",
    )
    add_output(parser)


def run(args: Namespace) -> int:
    import json

    from ...compiler.checks.check import check_file
    from ...compiler.tagsets import named_files
    from ...grammar.diagnostics import render
    from ...runtime.output import protect, write_text

    files = [check_file(path, tagset=args.tagset, fix=args.fix) for path in args.rules]
    for file in files:
        protect([file.rules.path, args.tagset, *named_files(file.rules)], args.output)
        file.diagnostics[:] = [
            d for d in file.diagnostics if d.severity == "error" or d.code not in args.ignore
        ]
    if args.json:
        text = json.dumps(
            [record for file in files for record in _records(file)], ensure_ascii=False, indent=1
        )
    else:
        # Errors come last, where many warnings cannot scroll them out of sight.
        ordered = [
            (file.rules, sorted(file.diagnostics, key=lambda d: d.severity == "error")) for file in files
        ]
        text = "\n".join(render(found, rules.path, rules.source) for rules, found in ordered if found)
    write_text(args.output, text and text + "\n")
    for file in files:
        note(_summary(file))
    return any(args.strict or found.severity == "error" for file in files for found in file.diagnostics)


def _records(file: "Checked") -> list[dict[str, object]]:
    from ...grammar.diagnostics import source_lines

    lines = source_lines(file.rules.source)
    return [
        {
            "file": found.file or file.rules.path,
            **found.span._asdict(),
            **{name: getattr(found, name) for name in ("code", "severity", "message", "hint", "fix")},
            "source": "".join(lines[found.file][found.span.line - 1 : found.span.line]),
        }
        for found in file.diagnostics
    ]


def _summary(file: "Checked") -> str:
    from ...runtime.features.registry import parse_feature

    counts = {
        kind: sum(found.severity == kind for found in file.diagnostics) for kind in ("error", "warning")
    }
    text = ", ".join(f"{count or 'no'} {kind}{'s' * (count != 1)}" for kind, count in counts.items())
    features = (
        parse_feature(file.rules.numbered(condition.feature.text)) for condition in file.rules.conditions()
    )
    if file.tagset is None and any(feature and feature.attribute for feature in features):
        text += "; to check attributes and their values too, add a TAGSET line or --tagset"
    return f"{file.rules.path}: {text}"
