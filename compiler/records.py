"""Read the records that a learned file keeps of its taggers, in comments that start with `#:`."""

import json
from typing import Any

from ..grammar.nodes import Comment, RuleFile


def tagger_records(file: RuleFile) -> list[list[Any]]:
    """The file's last set of them, since kept rules may bring an earlier one."""
    records: list[list[Any]] = []
    lines = (line for each in file.statements if isinstance(each, Comment) for line in each.lines)
    for line in lines:
        if line.startswith(('#: ["layers"', '#: ["codes"', '#: ["clue"')) and (record := _record(line)):
            records = [record] if record[:2] == ["layers", 1] else [*records, record]
    taggers = sum(record[0] == "layers" for record in records)
    return [record for record in records if record[0] != "clue" or len(record) == 2 + taggers]


def _record(line: str) -> list[Any] | None:
    try:
        record = json.loads(line.removeprefix("#:"))
    except (ValueError, RecursionError):
        return None
    match record:
        case ["clue", str(), *weights] if all(
            type(each) in (int, float) and abs(each) < 99 for each in weights
        ):
            return list(record)
        case ["layers" | "codes", int(), *names] if all(isinstance(each, str) for each in names):
            return list(record)
    return None
