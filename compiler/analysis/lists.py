"""How the five lists of choices stand to each other."""

from ...grammar.nodes import DEFAULT_TAGGER, Choose, Rule, RuleFile


def is_layered(file: RuleFile) -> bool:
    """Whether the lists take turns by their rules' places. If not, the lemma's list comes first."""
    return any(rule.action.target in ("UPOS", "Feats", "XPOS") for rule in file.rules)


def in_turn(file: RuleFile, target: str) -> list[Rule]:
    """The rules that decide a layer, its own and the `Tagger` rules, in the order in which they are tried."""
    own = file.choosing(target)
    # Beside some layer's ELSE, a layer that no rule decides stays the first input's.
    default = Rule((), Choose("Tagger", 1 if file.otherwise.keys() - {"Lemma"} else DEFAULT_TAGGER))
    if not is_layered(file):
        return [*own, *file.choosing("Tagger"), default]
    ifs = [rule for rule in file.rules if rule.conditions and rule.action.target in (target, "Tagger")]
    return [*ifs, *(rule for rule in own + file.choosing("Tagger") if not rule.conditions), default]


def ranks(file: RuleFile, target: str) -> list[int]:
    """For each rule of a list, and then for its default: how many rules of rival lists come before it."""
    choices = [rule for rule in file.rules if isinstance(rule.action, Choose)]
    layered = is_layered(file)
    is_rival = [layered and (r.action.target == "Tagger") != (target == "Tagger") for r in choices]
    last = sum(rival and (target == "Tagger" or bool(r.conditions)) for r, rival in zip(choices, is_rival))
    found, earlier = [], 0
    for rule, rival in zip(choices, is_rival):
        if rule.action.target == target:
            found.append(earlier if rule.conditions else last)
        earlier += rival and bool(rule.conditions)
    return [*found, last]
