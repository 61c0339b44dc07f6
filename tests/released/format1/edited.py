# metatag module, format 1
"""Rules that choose among taggers, compiled by metatag. Edit the rule file, not this module.

Call `decide` with a mapping from feature names to values. Comments cite the lines of SOURCE.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import NamedTuple

FORMAT = 1
SOURCE = 'edited.rules'
#: The fewest taggers that the rules need.
TAGGERS = 2
NO_RULE = 8

Features = Mapping[str, str]


class Decision(NamedTuple):
    #: The winner, from 1. It is 0 for the majority, and None where the lemma follows the tag.
    tagger: int | None
    #: The index in RULES of the rule that decided.
    rule: int
    #: That rule's line in SOURCE, or 0 where no rule held.
    line: int


def decide(features: Features) -> Decision:
    """Whose tag to take. A missing feature is "0", but a missing Agree_X is worked out from X_1, X_2..."""
    return _call(choose_tag, features, 3)


def decide_lemma(features: Features) -> Decision:
    """Whose lemma to take."""
    return _call(choose_lemma, features, 2)


def _call(choose: Callable[..., int], given: Features, sources: int) -> Decision:
    features = {name: given.get(name, "0") for name in FEATURES[choose.__name__]}
    for name in features.keys() - given.keys():
        prefix, agree, base = name.partition("Agree_")
        if agree:
            values = {given.get(f"{prefix}{base}_{k}", "0") for k in range(1, max(TAGGERS, 2) + 1)}
            features[name] = "yes" if len(values) == 1 else "no"
    # A merge passes a cached record for each token and tagger. One mapping can stand for them all.
    rule = choose(*[features] * sources)
    return Decision(RULES[rule][0], rule, RULES[rule][1])


def choose_tag(tag1: Features, next_tags: Features, prev_tag1: Features) -> int:
    """The first rule that holds, from line 5 to the default."""
    if prev_tag1['Prev_POS_1'] == 'S' and tag1['Case_1'] == prev_tag1['Prev_Case_1']:  # line 5
        return 0  # line 5
    if tag1['Case_1'] in {'dative', 'genitive', 'locative'} and next_tags['Next_Agree_POS'] != 'no':  # line 7
        return 1  # line 7
    return 2  # line 9


def choose_lemma(lemma1: Features, word: Features) -> int:
    """The first rule that holds, from line 11 to the default."""
    if lemma1['Lemma_1'] != word['Lower']:  # line 11
        return 3  # line 11
    return 7  # the default


#: The features that each entry point tests, in the order of its parameters.
FEATURES: dict[str, tuple[str, ...]] = {
    'choose_tag': (
        'Case_1', 'Next_Agree_POS', 'Prev_Case_1', 'Prev_POS_1',
    ),
    'choose_lemma': (
        'Lemma_1', 'Lower',
    ),
}

#: For each rule, in the order in which they are tried: its tagger and its line.
RULES: tuple[tuple[int | None, int], ...] = (
    (1, 5), (0, 7), (2, 9), (1, 11), (None, 13), (None, 15), (2, 0), (None, 0),
)

#: A feature, then the values that it must be among or the feature that it must equal, then whether to negate.
Test = tuple[str, "str | tuple[str, ...]", bool]

#: For each correction, in turn: its index in RULES, its tests, what it sets, the value, and whether that
#: value names a feature to copy.
CORRECTIONS: tuple[tuple[int, tuple[Test, ...], str, str, bool], ...] = (
    (4, (('POS', ('A',), False), ('Next_POS', ('N',), False)), 'Case', 'Next_Case', True),  # line 13
    (5, (('Prev_Tag', ('Sl',), False), ('POS', ('N',), False)), 'Case', 'locative', False),  # line 15
)

#: The rules of an entry point, for deciding many tokens at once: each one's index in RULES, and its tests.
CHOICES: dict[str, tuple[tuple[int, tuple[Test, ...]], ...]] = {
}

#: What the rules ask of a tagset: the values that they test, for each attribute.
TESTED: dict[str, tuple[str, ...]] = {
    'Case': ('dative', 'genitive', 'locative'),
    'POS': ('A', 'N', 'S'),
}

#: The rows of the tag table that the rules were compiled for, "UD", or None where none was named.
TAGSET: tuple[str, ...] | str | None = (
    'Ncfdn Noun Type=common Gender=feminine Number=dual Case=nominative Animate=0 VForm=0 Person=0 Negative=0 Aspect=0 Degree=0 Definiteness=0 Clitic=0 Form=0',
    'Ncfpa Noun Type=common Gender=feminine Number=plural Case=accusative',
    'Ncfpl Noun Type=common Gender=feminine Number=plural Case=locative',
    'Ncfpn Noun Type=common Gender=feminine Number=plural Case=nominative',
    'Ncfsa Noun Type=common Gender=feminine Number=singular Case=accusative',
    'Ncfsd Noun Type=common Gender=feminine Number=singular Case=dative',
    'Ncfsg Noun Type=common Gender=feminine Number=singular Case=genitive',
    'Ncfsi Noun Type=common Gender=feminine Number=singular Case=instrumental',
    'Ncfsl Noun Type=common Gender=feminine Number=singular Case=locative',
    'Ncfsn Noun Type=common Gender=feminine Number=singular Case=nominative',
    'Ncmpa Noun Type=common Gender=masculine Number=plural Case=accusative',
    'Ncmpd Noun Type=common Gender=masculine Number=plural Case=dative',
    'Ncmpn Noun Type=common Gender=masculine Number=plural Case=nominative',
    'Ncmsan Noun Type=common Gender=masculine Number=singular Case=accusative Animate=no',
    'Ncmsd Noun Type=common Gender=masculine Number=singular Case=dative',
    'Ncmsg Noun Type=common Gender=masculine Number=singular Case=genitive',
    'Ncmsi Noun Type=common Gender=masculine Number=singular Case=instrumental',
    'Ncmsl Noun Type=common Gender=masculine Number=singular Case=locative',
    'Ncmsn Noun Type=common Gender=masculine Number=singular Case=nominative',
    'Ncnsa Noun Type=common Gender=neuter Number=singular Case=accusative',
    'Ncnsl Noun Type=common Gender=neuter Number=singular Case=locative',
    'Ncnsn Noun Type=common Gender=neuter Number=singular Case=nominative',
    'Npfsg Noun Type=proper Gender=feminine Number=singular Case=genitive',
    'Npfsn Noun Type=proper Gender=feminine Number=singular Case=nominative',
    'Npmsan Noun Type=proper Gender=masculine Number=singular Case=accusative Animate=no',
    'Npmsg Noun Type=proper Gender=masculine Number=singular Case=genitive',
    'Npmsn Noun Type=proper Gender=masculine Number=singular Case=nominative',
    'Va-r3p-n Verb Type=auxiliary VForm=present Person=third Number=plural Negative=no',
    'Va-r3s-n Verb Type=auxiliary VForm=present Person=third Number=singular Negative=no',
    'Va-r3s-y Verb Type=auxiliary VForm=present Person=third Number=singular Negative=yes',
    'Vmbp-sm Verb Type=main Aspect=biaspectual VForm=participle Number=singular Gender=masculine',
    'Vmep-sf Verb Type=main Aspect=perfective VForm=participle Number=singular Gender=feminine',
    'Vmep-sm Verb Type=main Aspect=perfective VForm=participle Number=singular Gender=masculine',
    'Vmer3s Verb Type=main Aspect=perfective VForm=present Person=third Number=singular',
    'Vmpp-sm Verb Type=main Aspect=progressive VForm=participle Number=singular Gender=masculine',
    'Vmpr1p Verb Type=main Aspect=progressive VForm=present Person=first Number=plural',
    'Vmpr3p Verb Type=main Aspect=progressive VForm=present Person=third Number=plural',
    'Vmpr3s Verb Type=main Aspect=progressive VForm=present Person=third Number=singular',
    'Vmpr3s-n Verb Type=main Aspect=progressive VForm=present Person=third Number=singular Negative=no',
    'Agpfpa Adjective Type=general Degree=positive Gender=feminine Number=plural Case=accusative',
    'Agpfpn Adjective Type=general Degree=positive Gender=feminine Number=plural Case=nominative',
    'Agpfsa Adjective Type=general Degree=positive Gender=feminine Number=singular Case=accusative',
    'Agpfsg Adjective Type=general Degree=positive Gender=feminine Number=singular Case=genitive',
    'Agpfsn Adjective Type=general Degree=positive Gender=feminine Number=singular Case=nominative',
    'Agpmpa Adjective Type=general Degree=positive Gender=masculine Number=plural Case=accusative',
    'Agpmsan Adjective Type=general Degree=positive Gender=masculine Number=singular Case=accusative Definiteness=no',
    'Agpmsnn Adjective Type=general Degree=positive Gender=masculine Number=singular Case=nominative Definiteness=no',
    'Agpnpn Adjective Type=general Degree=positive Gender=neuter Number=plural Case=nominative',
    'Rgp Adverb Type=general Degree=positive',
    'Pg-fsa Pronoun Type=general Gender=feminine Number=singular Case=accusative',
    'Pp3msa--y Pronoun Type=personal Person=third Gender=masculine Number=singular Case=accusative Clitic=yes',
    'Px------y Pronoun Type=reflexive Clitic=yes',
    'Mlc-pl Numeral Form=letter Type=cardinal Number=plural Case=locative',
    'Sa Preposition Case=accusative',
    'Sg Preposition Case=genitive',
    'Si Preposition Case=instrumental',
    'Sl Preposition Case=locative',
    'Cc Conjunction Type=coordinating',
    'Cs Conjunction Type=subordinating',
)
