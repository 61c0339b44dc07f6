"""The requests of the editor. What it offers and flags comes from the language server's own code."""

import json
import os
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

from ... import Error
from ...compiler.build import to_program
from ...compiler.targets.english import English
from ...grammar.nodes import Choose, Correct, Rule, last_line
from ...review.effects.resident import Run
from ...review.effects.what_if import Gain, net
from ...review.examples.run import run_compiled
from ...runtime.tags.layers import LAYERS
from ...runtime.tags.tagset import TagTable
from .. import advice
from .listing import PAGE, Json, accuracy, changes, listing
from .session import Session

_GRAMMAR = Path(__file__).parents[1] / "vscode/metatag.tmLanguage.json"


def start(session: Session) -> Json:
    corpus, path = session.corpus, session.file.path
    return {
        "name": Path(path).name,
        "fileId": file_id(path),
        "saved": session.file.read()._asdict(),
        "inputs": [Path(each).name for each in session.texts.inputs],
        "tokens": corpus.offsets[-1],
        "names": corpus.names,
        "notes": corpus.notes,
        "hasAnswers": bool(session.answers),
        "syntax": json.loads(_GRAMMAR.read_text("utf-8"))["patterns"],
    }


def file_id(path: str) -> str:
    """What the browser files unsaved text under."""
    return sha256(os.fsencode(os.path.realpath(path))).hexdigest()[:16]


def saved(session: Session, version: str) -> Json:
    """The file, if it has changed."""
    now = session.file.read()
    return now._asdict() if now.version != version else {"version": version}


def save(session: Session, text: str, version: str) -> Json:
    new = session.file.save(text, version)
    return {"isSaved": bool(new), "saved": (new or session.file.read())._asdict()}


def check(session: Session, text: str) -> Json:
    """The language server's diagnostics, and the examples that fail."""
    checked = session.check(text)
    found, source = list(checked.diagnostics), checked.rules
    if any(each.examples for each in source.rules):
        table = checked.tagset if isinstance(checked.tagset, TagTable) else None
        with suppress(Error):
            tested = run_compiled(source, to_program(source, table), checked.tagset)
            found += (failure.diagnostic for failure in tested.failures)
    problems = [
        {name: getattr(each, name) for name in ("code", "severity", "span", "message", "hint", "fix")}
        for each in (advice.in_open_file(checked, each) for each in found)
    ]
    return {"problems": problems}


def complete(session: Session, text: str, line: int, column: int) -> Json:
    span, offers = advice.completions(session.last_check(text), text.split("\n"), line, column)
    return {"span": span, "offers": offers}


def hover(session: Session, text: str, line: int, column: int) -> Json:
    found = advice.hover(session.last_check(text), line, column)
    return {"text": found.text, "span": found.span} if found else {}


def figures(session: Session, tab: str, text: str, limit: int = PAGE) -> Json:
    with session.turns.take(tab, is_edit=True) as pause:
        run = session.run(text, pause, may_preview=True)
        earlier = session.saved_run(pause)
        return {"accuracy": accuracy(run, earlier), "changes": earlier and changes(run, earlier, limit)}


def rules(session: Session, tab: str, text: str) -> Json:
    """Each rule's lines, and how often it fires."""
    with session.viewing(tab, text) as run:
        return {"rules": [_record(run, line) for line in run.written]}


def _record(run: Run, line: int) -> Json:
    own = [run.source.rules[index] for index in run.written[line]]
    return {
        "line": line,
        "end": max(last_line(each) for each in own if each.span.line == line),
        "fired": len(_fired(run, line)),
        "isBranch": own[-1].span.line != line,
        "canGain": run.can_gain(line),
    }


def gains(session: Session, tab: str, text: str, line: int) -> Json:
    """By its line, what a rule gains in all and in each layer. Some come only when near `line`."""
    with session.turns.take(tab, is_slow=True) as pause:
        run = session.run(text, pause)
        session.tidy()
        return {"gains": {each: _described(gain) for each, gain in run.gains(line, pause).items()}}


def _described(gain: Gain) -> Json:
    return {"net": net(gain), "layers": [(layer, gain[layer]) for layer in LAYERS if gain[layer]]}


def _fired(run: Run, line: int) -> list[int]:
    return sorted({token for index in run.written[line] for token in run.fired.get(index, ())})


def rule(session: Session, tab: str, text: str, line: int, limit: int = PAGE) -> Json:
    """The rule that starts on a line: its reading, and the tokens on which it fired, wrong ones first."""
    with session.viewing(tab, text) as run:
        parts = [each for each in run.source.rules if each.span.line == line]
        if not parts:
            return {}
        first, *others = parts
        english = English(run.source, run.corpus.tagset, not isinstance(first.action, Choose | Correct))
        layer = "Tag" if others else _layer_of(first)
        wrong = {token for kind, own in run.errors.items() if _shows(layer, kind.layer) for token in own}
        return {
            "action": " and ".join(english.action(each.action) for each in parts),
            "conditions": list(map(english.condition, first.conditions)),
            **listing(run, sorted(_fired(run, line), key=lambda token: token not in wrong), layer, limit),
        }


def _layer_of(rule: Rule) -> str:
    """The one layer that a rule names, or else the whole "Tag"."""
    action = rule.action
    first, *others = (
        [edit.part.text for edit in action.edits] if isinstance(action, Correct) else [action.target]
    )
    return first if first in LAYERS and not others else "Tag"


def _shows(listed: str, layer: str) -> bool:
    return listed == layer or (listed == "Tag" and layer != "Lemma")
