"""A plain reading of the rule language, to check generated code against."""

from metatag.grammar.nodes import OtherFeature


def holds(rules, condition, features):
    value = features.get(condition.feature.text, "0")
    if isinstance(condition.operand, OtherFeature):
        wanted = [features.get(condition.operand.text, "0")]
    else:
        wanted = [each.text for each in rules.values(condition)]
    return (value in wanted) != condition.negated


def first_rule(rules, features, target="Tagger"):
    """The first rule for the target that holds, or None."""
    for rule in rules.rules:
        if rule.action.target == target and all(holds(rules, each, features) for each in rule.conditions):
            return rule
    return None


def winner(rules, features, target="Tagger"):
    rule = first_rule(rules, features, target)
    return rule.action.tagger if rule else 2 if target == "Tagger" else None


def walk_tree(text, features):
    """The tagger and line that the 2009 walk reaches in a tab-indented tree, read without the parser."""
    reached, depth = (2, 0), 0
    for number, line in enumerate(text.splitlines(), 1):
        level = len(line) - len(line.lstrip("\t"))
        if level < depth:
            break
        feature, _, value, _, tagger, _ = line.split()
        if level == depth and features.get(feature, "0") == value:
            reached, depth = (int(tagger.removeprefix("Tagger")), number), depth + 1
    return reached
