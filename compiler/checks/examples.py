"""Mistakes in examples. They fail `check` and `test`, but a merge does not read examples."""

from collections.abc import Iterator
from dataclasses import replace

from ...grammar.diagnostics import Diagnostic
from ...grammar.nodes import Condition, Correct, Example, Item, Rule, RuleFile, TaggedWord, Text
from ...runtime.features.registry import FIELD, parse_feature
from ...runtime.tags.layers import LAYERS
from ...runtime.tags.tagset import UPOS_TAGS, Tagset, TagTable
from .names import find_misnamed

#: Names the number of the word's head in the example, from 1.
HEAD = "Head"


def name_of(item: Item, tagset: Tagset | None) -> str:
    """A bare tag is a UPOS if UD has it, and else an XPOS."""
    if item.name:
        return item.name.text
    in_table = isinstance(tagset, TagTable) and item.value.text in tagset.tags
    return "UPOS" if item.value.text in UPOS_TAGS and not in_table else "XPOS"


def field_of(name: str) -> str | None:
    """The other column that an item gives, such as that of `Deprel`."""
    feature = parse_feature(name)
    if feature and feature.source.column.startswith(FIELD):
        return feature.source.column.removeprefix(FIELD)
    return "head" if name == HEAD else None


def unsound_examples(rules: RuleFile, tagset: Tagset | None) -> Iterator[Diagnostic]:
    items: list[Item] = []
    for example in (example for rule in rules.rules for example in rule.examples):
        yield from _shape(example, len(rules.taggers))
        for word in example.words:
            yield from _items(word, tagset)
            items += [item for each in (*word.analyses, word.expected) for item in each]
    # A feature and its value are checked as they would be in a correction's condition.
    tests = [
        Condition(item.name, (item.value,))
        for item in items
        if item.name and item.name.text not in LAYERS and not field_of(item.name.text)
    ]
    if tests:
        rule = Rule(tuple(tests), Correct(Text("Lemma"), Text("lemma")))
        yield from find_misnamed(replace(rules, statements=(*rules.lexicons, rule)), tagset)


def _shape(example: Example, named: int) -> Iterator[Diagnostic]:
    if not example.is_counter and not any(word.expected for word in example.words):
        hint = "write it after =>, as in has(VERB => AUX); or write COUNTEREXAMPLE if nothing may change"
        yield Diagnostic("E032", example.span, "the example expects no result", hint)
    taggers = named or max(len(word.analyses) for word in example.words)
    for word in example.words:
        if len(word.analyses) not in (0, 1, taggers):
            message = f'"{word.word.text}" has {len(word.analyses)} analyses for {taggers} taggers'
            yield Diagnostic("E032", word.word.span, message, "give one for each tagger, or one for all")


def _items(word: TaggedWord, tagset: Tagset | None) -> Iterator[Diagnostic]:
    for items in (*word.analyses, word.expected):
        names = [name_of(item, tagset) for item in items]
        for index, (name, item) in enumerate(zip(names, items)):
            if name in names[:index]:
                hint = 'put ";" between two taggers, and a blank before "=>"'
                yield Diagnostic("E032", item.value.span, f"the analysis gives {name} twice", hint)
            elif problem := _misplaced(name, items is word.expected, tagset):
                yield Diagnostic("E032", (item.name or item.value).span, *problem)
            elif name == "XPOS" and isinstance(tagset, TagTable) and _is_unknown(item.value.text, tagset):
                yield Diagnostic("E012", item.value.span, f'{tagset.name} has no tag "{item.value.text}"')


def _is_unknown(tag: str, table: TagTable) -> bool:
    return tag not in table.tags and any(map(str.isalnum, tag))


def _misplaced(name: str, is_expected: bool, tagset: Tagset | None) -> tuple[str, str] | None:
    feature = parse_feature(name)
    if field_of(name):
        return (f"no rule changes {name}", "expect a tag, a feature or a lemma") if is_expected else None
    if name in LAYERS or not feature:
        return None
    if not feature.source.is_chosen or feature.source.offset or not (feature.attribute or is_expected):
        return f"an analysis has no {name}", "give tags, features such as Case=Acc, and Lemma="
    if isinstance(tagset, TagTable) and not is_expected:
        return f"under a tag table, {name} comes from the tag", "give the whole tag"
    return None
