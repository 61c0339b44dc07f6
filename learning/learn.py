"""From a sample to rules. The same sample, settings and seed give the same rules."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..compiler.targets.tree import format_tree
from ..grammar.nodes import Comment, RuleFile, Statement
from ..grammar.printer import format_rules
from ..runtime.errors import Pathname
from .confidence.from_answers import confidence_from_answers
from .confidence.from_gold import Outcomes, learn_confidence
from .from_answers import HeldOutAnswers, learn_from_answers
from .kept_rules import HEADING, checksums
from .settings import DEFAULTS, Progress, Settings, TooLittleData, quiet
from .taggers.names import with_names
from .taggers.profile import profile_comment
from .training_set import SILENT, TrainingSet
from .transformations.headings import section
from .tree.learn import learn_tree
from .validation import ENOUGH_WORDS, Trial, error_rate, learn_parts, run_trial, validate

_SHARES = (
    "# (90.0 % of 20) means that a rule, when it was learned again without a part of the text,",
    "# fixed or broke 20 values in that part, and fixed 90 % of them.",
)
#: A longer gold text is represented by so many words, from all over it, which bounds the memory.
MAX_WORDS = 500_000
#: The share of the errors under which a model from the agreeing text is preferred.
_CLEARLY = 0.9
_UNNAMED = RuleFile(())


class Model(NamedTuple):
    #: What goes below the kept rules.
    statements: list[Statement]
    #: The held-out folds that the method was tested on, or else its score on held-out answers, if either.
    trials: Sequence[Trial] = ()
    on_answers: Mapping[str, HeldOutAnswers] = {}


def learn_model(sample: TrainingSet, settings: Settings = DEFAULTS, progress: Progress = quiet) -> Model:
    """The rules, but for their confidence."""
    _require_something(sample)
    if sample.foreign_layers:
        progress(f"note: some layers are not learned: {_foreign(sample)}")
    if settings.model == "tree":
        return Model(learn_tree(sample, settings, progress))
    if sample.only_answers:
        statements, scores = learn_from_answers(sample, settings, progress)
        return Model(statements, on_answers=scores)
    recipe, trials = validate(sample, settings, progress)
    if _has_little_gold(sample):
        progress("most tokens have no gold, so it is tried as if it were answers")
        statements, scores = learn_from_answers(sample, settings, progress)
        if _error_rate(scores, sample) < _CLEARLY * error_rate(trials, sample.tag_layers):
            return Model(statements, on_answers=scores)
    sample = sample.thinned(MAX_WORDS)
    progress(f"learning what paid from {sample.size}")
    return Model(learn_parts(sample, settings, recipe, progress).statements(recipe.plan), trials)


def _has_little_gold(sample: TrainingSet) -> bool:
    """Whether the text on which the taggers agree may teach more than the gold does."""
    gold = len(sample.words)
    return bool(sample.tag_layers) and sample.taggers > 1 and gold < min(ENOUGH_WORDS, len(sample.rows) / 3)


def _error_rate(scores: Mapping[str, HeldOutAnswers], sample: TrainingSet) -> float:
    own = [scores[layer] for layer in sample.tag_layers]
    return 1 - sum(each.merged for each in own) / sum(each.answers for each in own)


def with_confidence(model: Model, sample: TrainingSet, settings: Settings) -> list[Statement]:
    trials = model.trials
    if model.on_answers:
        # So little was fitted to the answers that they need not be held out.
        trials = [run_trial(sample.select(sample.sentences_with_gold()), settings, model.statements)]
    if not trials:
        return model.statements
    fit = confidence_from_answers if sample.only_answers else learn_confidence
    title = "How sure each merged value is. The lines that hold add up to the log-odds that it is right."
    return [*model.statements, *section(title, fit(Outcomes(trials)))]


def learn_rules(
    sample: TrainingSet, settings: Settings = DEFAULTS, progress: Progress = quiet
) -> list[Statement]:
    return learn_model(sample, settings, progress).statements


def format_learned(
    statements: Sequence[Statement],
    sample: TrainingSet,
    settings: Settings,
    taggers: RuleFile = _UNNAMED,
    output: Pathname | None = None,
) -> str:
    """The whole file: the kept rules, the learned ones, and the tagset. It names a lexicon from `output`."""
    kept = settings.kept
    if settings.model == "tree":
        return format_tree(replace(kept.file, statements=(*kept.top, *statements), is_tree=False))
    has_shares = any(rule.support and not rule.span.line for rule in RuleFile(tuple(statements)).rules)
    heading = (f"{HEADING} from {sample.size}.", *(_SHARES if has_shares else ()))
    tagset = section("The tagset, so that a merge needs no other file.", sample.tagset_statements())
    lexicons = sample.named_lexicon.statements_for(output) if sample.named_lexicon else []
    named = [with_names(statement, taggers) for statement in statements]
    records = checksums(named), profile_comment(sample)
    learned = format_rules(RuleFile((Comment(heading, detached=True), *lexicons, *named, *records, *tagset)))
    return "\n".join(filter(None, ["" if kept.file.taggers else format_rules(taggers), kept.text(), learned]))


def _require_something(sample: TrainingSet) -> None:
    nothing = f"{sample.name}: there is nothing to learn"
    if not sample.layers and sample.only_answers:
        raise TooLittleData(f"{nothing}: no question about it is answered yet; fill in the column answer")
    if not sample.layers and sample.foreign_layers:
        raise TooLittleData(f"{nothing}: {_foreign(sample)}")
    if not sample.layers:
        raise TooLittleData(f"{nothing}: no word has a known gold value in a layer that a tagger has")
    if sample.taggers > 1 and not sample.witnessed:
        votes = map(sample.votes, sample.layers)
        if all((each == each[:, :1]).all() and (each != SILENT).any() for each in votes):
            raise TooLittleData(f"{nothing}: the taggers never disagree")


def _foreign(sample: TrainingSet) -> str:
    layers = " and ".join(sample.foreign_layers)
    return f"the gold has another code set for {layers} than the first input; put first one that shares it"
