"""Drop the subtrees that only repeat their parent's tagger, which most of a learned tree does.

This takes time in step with the tree's size, so a merge can afford it before it compiles.
"""

from dataclasses import replace

from ...grammar.nodes import Rule, RuleFile, leaves
from ...runtime.features.registry import parse_feature
from ..analysis.regions import multi_valued


def prune(tree: RuleFile) -> RuleFile:
    """A tree that chooses the same tagger on every input."""
    several = multi_valued([tree])
    kept: list[Rule] = []
    # For each level: the kept subtrees whose parent is yet to come, as it does after them.
    waiting: dict[int, list[list[Rule]]] = {}
    for node in tree.rules:
        level = len(node.conditions)
        children = waiting.pop(level + 1, [])
        tests = list(leaves(subtree[-1].conditions[-1] for subtree in children))
        # A node that shadows a later sibling must stay, so only siblings that exclude each other are dropped.
        feature = parse_feature(tests[0].feature.text) if len({test.feature for test in tests}) == 1 else None
        if feature and feature.base not in several and len(set(tests)) == len(tests):
            children = [
                subtree for subtree in children if len(subtree) > 1 or subtree[0].action != node.action
            ]
        kept = [rule for subtree in children for rule in subtree] + [node]
        waiting.setdefault(level, []).append(kept)
    stays = set(map(id, kept))
    # A comment stands just before its node.
    pairs = zip(tree.statements, [*tree.statements[1:], None])
    return replace(
        tree, statements=tuple(s for s, below in pairs if id(s if isinstance(s, Rule) else below) in stays)
    )
