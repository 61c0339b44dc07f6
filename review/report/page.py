"""The report: one HTML file that holds its own style, script and data, and fetches nothing."""

import os
import re
from base64 import b64encode
from collections.abc import Callable, Iterable
from hashlib import sha256
from itertools import count
from math import ceil, floor
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ...runtime.errors import InputError, Pathname
from ...runtime.output import open_output
from ...runtime.tags.tagset import Tagset
from ..inputs import Inputs, Paths, Reading
from ..rule_source import RuleSource
from ..rule_stats import Profile, profile
from ..score import Score
from ..wording import counted, percent
from .data import describe

TEMPLATES = Path(__file__).parent / "templates"


def write_report(rules: RuleSource, named: Inputs, output: Pathname | None = None) -> Profile:
    """Write the page to `output`, or to standard output. Without inputs it shows only the rules."""
    if not rules.source:
        raise InputError(f"{rules.path}: a module lacks its rules' text; report on {rules.name}")
    named.protect(output)
    texts = named if named.inputs else None
    with open_output(output) as file:
        found = profile(texts, rules.program) if texts else Profile()
        tagset = rules.program.tagset if texts else rules.checked_tagset or Tagset()
        shorten = _shortener([*named.inputs, *filter(None, [named.gold])], rules.files)
        data = describe(rules.source, tagset, found, shorten)
        data |= {"hasTexts": bool(texts), "hasGold": bool(found.score), "names": named.names}
        script = _joined("common.js", "report.js")
        page = (
            _environment()
            .get_template("report.html")
            .render(
                name=Path(rules.name).name,
                texts=texts,
                score=found.score,
                ticks=found.score and _ticks(found.score),
                found=found,
                names=named.names,
                shorten=shorten,
                kinds={kind for *_, kind in data["actions"]},
                harms=[record.harm for record in found.rules.values() if record.harm],
                data=data,
                style=_joined("common.css", "report.css"),
                script=script,
                script_hash=b64encode(sha256(script.encode()).digest()).decode(),
            )
        )
        file.write(page.encode(errors="backslashreplace"))
    return found


def _joined(*names: str) -> str:
    return "\n".join((TEMPLATES / name).read_text("utf-8") for name in names)


def _shortener(inputs: Iterable[Pathname], others: Iterable[Pathname]) -> Callable[[Pathname], str]:
    """A page is passed around, so it has no more of a path than tells one input from the others."""
    parts = {os.fspath(path).rstrip(os.sep): Path(os.path.abspath(path)).parts for path in inputs}
    short = {os.fspath(path): Path(path).name for path in others}
    for path, own in parts.items():
        rivals = set(parts.values()) - {own}
        size = next(n for n in count(1) if all(other[-n:] != own[-n:] for other in rivals))
        short[path] = "/".join(own[-size:])
    long = sorted((path for path in short if os.sep in path), key=len, reverse=True)
    pattern = re.compile("|".join(map(re.escape, long)) or "(?!)")
    return lambda text: pattern.sub(lambda found: short[found[0]], os.fspath(text))


def _ticks(score: Score) -> range:
    """Round percentages that span the accuracy chart."""
    tags = score.tags
    counts = [tags.correct, tags.best_possible, *tags.taggers.values()]
    shares = [*(each / tags.words for each in counts), *(score.interval or ())]
    low, high = max(100 * min(shares) - 0.5, 0), min(100 * max(shares) + 0.5, 100)
    step = next(step for step in (1, 2, 5, 10, 25) if high - low <= 4 * step)
    return range(step * floor(low / step), step * ceil(high / step) + 1, step)


def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATES), autoescape=True, trim_blocks=True, undefined=StrictUndefined
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters |= {"percent": percent, "counted": counted, "number": "{:,}".format}
    return environment


def report(
    inputs: Paths,
    rules: Pathname,
    output: Pathname | None = None,
    *,
    gold: Pathname | None = None,
    tagset: Pathname | None = None,
    strict: bool = False,
    options: Reading | None = None,
    jobs: int | None = None,
) -> Profile:
    """Write the page, and return how each rule fared. With no inputs, the page shows only the rules."""
    book = RuleSource(rules, tagset)
    return write_report(
        book, Inputs(inputs, gold, options, strict=strict, rules=book.files, jobs=jobs), output
    )
