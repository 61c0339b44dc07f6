"""The report: one HTML file that holds its own style, script and data, and fetches nothing."""

from base64 import b64encode
from collections import Counter
from hashlib import sha256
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
from .data import describe_rules

_TEMPLATES = Path(__file__).parent / "templates"


def write_report(rules: RuleSource, named: Inputs, output: Pathname | None = None) -> Profile:
    """Write the page to `output`, or to standard output. Without inputs it shows only the rules."""
    if not rules.source:
        raise InputError(f"{rules.path}: a module lacks its rules' text; report on {rules.name}")
    named.protect(output)
    texts = named if named.inputs else None
    with open_output(output) as file:
        found = profile(texts, rules.program) if texts else Profile({}, {}, Counter(), None)
        tagset = rules.program.tagset if texts else rules.checked_tagset or Tagset()
        data = describe_rules(rules.source, tagset, found.rules)
        script = (_TEMPLATES / "report.js").read_text("utf-8")
        page = (
            _environment()
            .get_template("report.html")
            .render(
                name=Path(rules.name).name,
                texts=texts,
                score=found.score,
                ticks=found.score and _ticks(found.score),
                wins=found.wins,
                kinds={kind for *_, kind in data["actions"]},
                outcomes=found.outcomes,
                harms=[record.harm for record in found.rules.values() if record.harm],
                unused=len(data["rules"]) - len(found.rules),
                data=data | {"hasTexts": bool(texts), "hasGold": bool(found.score)},
                style=(_TEMPLATES / "report.css").read_text("utf-8"),
                script=script,
                script_hash=b64encode(sha256(script.encode()).digest()).decode(),
            )
        )
        file.write(page.encode(errors="backslashreplace"))
    return found


def _ticks(score: Score) -> range:
    """Round percentages that span the accuracy chart."""
    tags = score.tags
    counts = [tags.correct, tags.best_possible, *tags.taggers.values()]
    shares = [*(count / tags.words for count in counts), *(score.interval or ())]
    low, high = max(100 * min(shares) - 0.5, 0), min(100 * max(shares) + 0.5, 100)
    step = next(step for step in (1, 2, 5, 10, 25) if high - low <= 4 * step)
    return range(step * floor(low / step), step * ceil(high / step) + 1, step)


def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES), autoescape=True, trim_blocks=True, undefined=StrictUndefined
    )
    environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
    environment.filters |= {"percent": percent, "counted": counted, "number": "{:,}".format}
    environment.filters["basename"] = lambda path: Path(path).name or str(path)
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
) -> Profile:
    """Write the page, and return how each rule fared. With no inputs, the page shows only the rules."""
    book = RuleSource(rules, tagset)
    return write_report(book, Inputs(inputs, gold, options, strict=strict, rules=book.files), output)
