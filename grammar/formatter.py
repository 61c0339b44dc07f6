"""Put a rule file's text into the one layout. A tree stays a tree."""

from .diagnostics import RuleError
from .parser import parse_alone
from .printer import format_as_written
from .quotes import mend_quotes


def format_source(source: str, path: str = "<rules>") -> str:
    """The formatted text, with CRLF line ends if the source has them. Raises `RuleError` on syntax errors."""
    rules, problems = parse_alone(source, path)
    if problems and not rules.is_tree:
        rules, problems = parse_alone(mend_quotes(rules.source), path)
    if problems:
        raise RuleError(problems, path, rules.source)
    text = format_as_written(rules)
    return text.replace("\n", "\r\n") if "\r\n" in source else text
