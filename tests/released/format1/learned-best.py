# metatag module, format 1
"""Rules that choose among taggers, compiled by metatag. Edit the rule file, not this module.

Call `decide` with a mapping from feature names to values. Comments cite the lines of SOURCE.
"""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from typing import NamedTuple

FORMAT = 1
SOURCE = 'learned-best.rules'
#: The fewest taggers that the rules need.
TAGGERS = 2
NO_RULE = 130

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
    return _call(choose_tag, features, 0)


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


def choose_tag() -> int:
    """The first rule that holds, from line 6 to the default."""
    return 0  # line 6


#: The features that each entry point tests, in the order of its parameters.
FEATURES: dict[str, tuple[str, ...]] = {
    'choose_tag': (
    ),
}

#: For each rule, in the order in which they are tried: its tagger and its line.
RULES: tuple[tuple[int | None, int], ...] = (
    (2, 6), (None, 10), (None, 12), (None, 14), (None, 18), (None, 22), (None, 26), (None, 30),
    (None, 34), (None, 38), (None, 42), (None, 46), (None, 50), (None, 54), (None, 58), (None, 62),
    (None, 66), (None, 70), (None, 74), (None, 78), (None, 82), (None, 86), (None, 90), (None, 94),
    (None, 98), (None, 102), (None, 106), (None, 112), (None, 116), (None, 120), (None, 125), (None, 131),
    (None, 133), (None, 135), (None, 140), (None, 142), (None, 147), (None, 151), (None, 157), (None, 161),
    (None, 165), (None, 169), (None, 173), (None, 179), (None, 185), (None, 191), (None, 195), (None, 199),
    (None, 203), (None, 209), (None, 214), (None, 219), (None, 223), (None, 227), (None, 231), (None, 237),
    (None, 241), (None, 247), (None, 251), (None, 255), (None, 259), (None, 263), (None, 267), (None, 271),
    (None, 275), (None, 279), (None, 283), (None, 289), (None, 293), (None, 297), (None, 301), (None, 305),
    (None, 309), (None, 313), (None, 317), (None, 321), (None, 325), (None, 330), (None, 336), (None, 342),
    (None, 348), (None, 354), (None, 360), (None, 366), (None, 372), (None, 378), (None, 382), (None, 386),
    (None, 390), (None, 398), (None, 406), (None, 411), (None, 416), (None, 421), (None, 428), (None, 435),
    (None, 442), (None, 449), (None, 454), (None, 459), (None, 464), (None, 469), (None, 474), (None, 479),
    (None, 484), (None, 489), (None, 494), (None, 500), (None, 506), (None, 512), (None, 518), (None, 524),
    (None, 530), (None, 536), (None, 542), (None, 548), (None, 554), (None, 558), (None, 562), (None, 566),
    (None, 571), (None, 576), (None, 581), (None, 588), (None, 595), (None, 602), (None, 609), (None, 616),
    (None, 622), (2, 0),
)

#: The weighted rules, in tables. Each has the offset of the neighbour whose candidate it sees, its questions,
#: and for each rule: its index in RULES, its weight times UNIT, and the answers on which it holds. A question
#: is a feature, or a pair that asks whether a feature equals another, or is among some values.
#: The rows are JSON, which Python reads much faster than its own literals.
WEIGHTS: tuple[tuple[int, tuple[object, ...], list[list[object]]], ...] = (
    (0, (('Tag', 'Tag_2'), ('Tag', 'Tag_1')), json.loads("["
        '[27, -20, "no", "no"],'  # line 112
        '[28, 5, "yes", "yes"]]'  # line 116
    )),
    (0, (('Tag', 'Tag_2'), ('Tag', 'Tag_1'), 'POS'), json.loads("["
        '[29, -10, "no", "no", "N"]]'  # line 120
    )),
    (0, (('Tag', 'Tag_2'), ('Tag', 'Tag_1'), 'Shape', 'First'), json.loads("["
        '[30, -5, "no", "no", "lower", "no"]]'  # line 125
    )),
    (0, (('Tag', 'Tag_2'),), json.loads("["
        '[31, -25, "no"],'  # line 131
        '[32, 25, "yes"]]'  # line 133
    )),
    (0, (('Case', 'Case_2'), ('Case', 'Case_1'), 'POS'), json.loads("["
        '[33, -10, "no", "no", "N"]]'  # line 135
    )),
    (0, ('Tag',), json.loads("["
        '[34, -10, "Agpfpa"]]'  # line 140
    )),
    (0, ('Shape', 'First', 'Tag'), json.loads("["
        '[35, -10, "lower", "no", "Agpfpa"]]'  # line 142
    )),
    (0, ('Tag', 'Suffix1'), json.loads("["
        '[36, -10, "Agpfpa", "e"]]'  # line 147
    )),
    (0, ('POS', 'Shape', 'Prev_Shape', 'Next_Shape'), json.loads("["
        '[37, 5, "V", "lower", "lower", "lower"]]'  # line 151
    )),
    (0, ('Case', 'Prev_Lower'), json.loads("["
        '[38, 15, "nominative", "."]]'  # line 157
    )),
    (0, ('Number', 'Prev_Lower'), json.loads("["
        '[39, -25, "singular", "."]]'  # line 161
    )),
    (0, ('Case', 'Prev[N]_Tag_2'), json.loads("["
        '[40, 15, "nominative", "0"],'  # line 165
        '[41, -25, "accusative", "0"]]'  # line 169
    )),
    (0, ('POS', 'Case', ('Number', 'Prev[N]_Number_2'), ('Animate', 'Prev[N]_Animate_2')), json.loads("["
        '[42, 20, "N", "nominative", "no", "yes"],'  # line 173
        '[43, -5, "N", "instrumental", "yes", "yes"],'  # line 179
        '[44, -30, "V", "0", "no", "yes"]]'  # line 185
    )),
    (0, ('Case', 'Prev[V]_Tag_2'), json.loads("["
        '[45, 10, "dative", "Va-r3s-n"],'  # line 191
        '[46, -40, "accusative", "0"],'  # line 195
        '[47, 15, "accusative", "Vmep-sf"]]'  # line 199
    )),
    (0, ('POS', 'Case', ('Number', 'Prev[V]_Number_2'), ('Animate', 'Prev[V]_Animate_2')), json.loads("["
        '[48, -5, "N", "instrumental", "yes", "yes"]]'  # line 203
    )),
    (0, ('POS', 'Prev_POS_2', ('Case', 'Prev[S]_Case_2')), json.loads("["
        '[49, -15, "N", "S", "no"],'  # line 209
        '[50, 15, "N", "S", "yes"]]'  # line 214
    )),
    (0, ('Case', 'Prev[S]_Tag_2'), json.loads("["
        '[51, 15, "accusative", "0"],'  # line 219
        '[52, -5, "genitive", "0"]]'  # line 223
    )),
    (0, ('Case', 'Prev[A]_Tag_2'), json.loads("["
        '[53, -5, "instrumental", "0"]]'  # line 227
    )),
    (0, ('POS', 'Case', ('Number', 'Prev[A]_Number_2'), ('Animate', 'Prev[A]_Animate_2')), json.loads("["
        '[54, -5, "N", "instrumental", "no", "yes"]]'  # line 231
    )),
    (0, ('Case', 'Next[N]_Tag_2'), json.loads("["
        '[55, -5, "genitive", "0"]]'  # line 237
    )),
    (0, ('POS', 'Case', ('Number', 'Next[N]_Number_2'), ('Animate', 'Next[N]_Animate_2')), json.loads("["
        '[56, 5, "N", "nominative", "no", "yes"]]'  # line 241
    )),
    (0, ('Case', 'Next[V]_Tag_2'), json.loads("["
        '[57, 5, "nominative", "0"],'  # line 247
        '[58, 10, "dative", "Vmep-sf"],'  # line 251
        '[59, 20, "accusative", "0"],'  # line 255
        '[60, -5, "genitive", "0"]]'  # line 259
    )),
    (0, ('Case', 'Next[S]_Tag_2'), json.loads("["
        '[61, 15, "0", "0"],'  # line 263
        '[62, 5, "nominative", "Sl"],'  # line 267
        '[63, -20, "accusative", "0"]]'  # line 271
    )),
    (0, ('Case', 'Next[A]_Tag_2'), json.loads("["
        '[64, -20, "locative", "0"],'  # line 275
        '[65, 10, "accusative", "0"]]'  # line 279
    )),
    (0, ('POS', 'Case', ('Number', 'Next[A]_Number_2'), ('Animate', 'Next[A]_Animate_2')), json.loads("["
        '[66, -5, "N", ["locative", "nominative"], "no", "yes"]]'  # line 283
    )),
    (0, ('Case', 'Clause[N]_Lower_2'), json.loads("["
        '[67, 5, "nominative", "0"]]'  # line 289
    )),
    (0, ('Case', 'Clause[S]_Lower_2'), json.loads("["
        '[68, 10, "nominative", "0"],'  # line 293
        '[69, -5, "genitive", "0"]]'  # line 297
    )),
    (0, ('Case', 'Clause[A]_Lower_2'), json.loads("["
        '[70, 15, "0", "0"],'  # line 301
        '[71, -20, "locative", "0"]]'  # line 305
    )),
    (0, ('Case', 'Clause[C]_Lower_2'), json.loads("["
        '[72, -10, "instrumental", "0"]]'  # line 309
    )),
    (0, ('Case', 'Clause[R]_Lower_2'), json.loads("["
        '[73, 5, "0", "0"]]'  # line 313
    )),
    (0, ('Case', 'Clause[P]_Lower_2'), json.loads("["
        '[74, -10, "instrumental", "0"]]'  # line 317
    )),
    (0, ('Case', 'Clause[V]_Tag_2'), json.loads("["
        '[75, 15, "accusative", "Vmep-sf"]]'  # line 321
    )),
    (0, ('POS', 'Case', 'Clause[V]_Tag_2'), json.loads("["
        '[76, 15, "N", "accusative", "Vmep-sf"]]'  # line 325
    )),
    (0, ('Case', 'Number', 'Animate', 'Clause[V]_Suffix2_2'), json.loads("["
        '[77, 15, "accusative", "singular", "0", "la"]]'  # line 330
    )),
    (0, ('Case', 'Clause[V]_POS_2', 'ClausePrev[V]_POS_2', 'ClauseNext[V]_POS_2'), json.loads("["
        '[78, 10, "dative", "V", "V", "V"],'  # line 336
        '[79, -40, "accusative", "V", "0", "V"],'  # line 342
        '[80, 20, "accusative", "V", "V", "0"],'  # line 348
        '[81, -5, "genitive", "V", "V", "0"]]'  # line 354
    )),
    (0, ('POS', 'Case', ('Number', 'ClausePrev[V]_Number_2'), ('Animate', 'ClausePrev[V]_Animate_2')), json.loads("["
        '[82, -5, "N", "instrumental", "yes", "yes"]]'  # line 360
    )),
    (0, ('POS', 'Case', ('Animate', 'Clause[V]_Animate_2'), 'Clause[V]_Tag_2'), json.loads("["
        '[83, 15, "N", "accusative", "yes", "Vmep-sf"]]'  # line 366
    )),
    (0, ('POS', 'Case', ('Animate', 'Clause[V]_Animate_1'), 'Clause[V]_Tag_1'), json.loads("["
        '[84, 15, "N", "accusative", "yes", "Vmep-sf"]]'  # line 372
    )),
    (-1, ('Prev_POS', 'POS'), json.loads("["
        '[85, -5, "N", "P"]]'  # line 378
    )),
    (-1, ('Prev_Tag', 'POS'), json.loads("["
        '[86, -15, "Agpfpa", "N"]]'  # line 382
    )),
    (-1, ('Prev_POS', 'Tag'), json.loads("["
        '[87, -20, "V", "Sl"]]'  # line 386
    )),
    (-1, ('Prev_POS', 'POS', ('Tag', 'Tag_2'), ('Prev_Tag', 'Prev_Tag_2'), ('Tag', 'Tag_1'), ('Prev_Tag', 'Prev_Tag_1')), json.loads("["
        '[88, -20, "V", "N", "no", "yes", "yes", "yes"],'  # line 390
        '[89, 40, "V", "N", "yes", "yes", "no", "yes"]]'  # line 398
    )),
    (-1, (('Case', 'Prev_Case'), ('Number', 'Prev_Number'), ('Animate', 'Prev_Animate')), json.loads("["
        '[90, -70, "no", "no", "yes"],'  # line 406
        '[91, 20, "no", "yes", "yes"],'  # line 411
        '[92, 35, "yes", "yes", "yes"]]'  # line 416
    )),
    (-1, ('Prev_POS', 'POS', ('Case', 'Prev_Case'), ('Number', 'Prev_Number'), ('Animate', 'Prev_Animate')), json.loads("["
        '[93, 15, "N", "V", "no", "yes", "yes"],'  # line 421
        '[94, -55, "S", "N", "no", "no", "yes"],'  # line 428
        '[95, 45, "S", "N", "yes", "no", "yes"],'  # line 435
        '[96, 20, "A", "N", "yes", "yes", "yes"]]'  # line 442
    )),
    (-1, ('Prev_POS', 'POS', ('Case', 'Prev_Case')), json.loads("["
        '[97, -5, "N", "P", "no"],'  # line 449
        '[98, -60, "S", "N", "no"],'  # line 454
        '[99, 60, "S", "N", "yes"],'  # line 459
        '[100, -30, "A", "N", "no"],'  # line 464
        '[101, 30, "A", "N", "yes"]]'  # line 469
    )),
    (-1, ('Prev_POS', 'POS', ('Number', 'Prev_Number')), json.loads("["
        '[102, -5, "A", "N", "no"],'  # line 474
        '[103, 5, "A", "N", "yes"]]'  # line 479
    )),
    (-1, ('Prev_POS', 'POS', ('Animate', 'Prev_Animate')), json.loads("["
        '[104, 20, "N", "V", "yes"],'  # line 484
        '[105, -5, "N", "P", "yes"]]'  # line 489
    )),
    (-1, ('Prev_POS', 'POS', 'Prev_Case', 'Case'), json.loads("["
        '[106, 15, "0", "N", "0", "nominative"],'  # line 494
        '[107, -25, "N", "V", "accusative", "0"],'  # line 500
        '[108, 5, "V", "N", "0", "nominative"],'  # line 506
        '[109, -20, "V", "S", "0", "locative"],'  # line 512
        '[110, 15, "S", "N", "locative", "locative"],'  # line 518
        '[111, 5, "A", "N", "accusative", "accusative"]]'  # line 524
    )),
    (-1, ('Prev_POS', 'POS', 'Prev_Number', 'Number'), json.loads("["
        '[112, 5, "A", "N", "singular", "singular"],'  # line 530
        '[113, -5, "A", "N", "plural", "singular"]]'  # line 536
    )),
    (-1, ('Prev_POS', 'POS', 'Prev_Animate', 'Animate'), json.loads("["
        '[114, 20, "N", "V", "0", "0"],'  # line 542
        '[115, -5, "N", "P", "0", "0"]]'  # line 548
    )),
    (-1, ('Prev_Tag', 'Case'), json.loads("["
        '[116, 15, "0", "nominative"],'  # line 554
        '[117, 15, "Sl", "locative"],'  # line 558
        '[118, 30, "Vmpr3s", "nominative"]]'  # line 562
    )),
    (-1, ('Prev_POS', 'Prev_Case', 'Tag'), json.loads("["
        '[119, 10, "N", "dative", "Vmep-sf"],'  # line 566
        '[120, -20, "V", "0", "Sl"]]'  # line 571
    )),
    (-1, ('Prev_Lower', 'Prev_Case', 'Case'), json.loads("["
        '[121, 15, ".", "0", "nominative"]]'  # line 576
    )),
    (-1, ('Prev_POS', 'POS', 'Case', ('Number', 'Prev_Number'), ('Animate', 'Prev_Animate')), json.loads("["
        '[122, 15, "0", "N", "nominative", "no", "yes"],'  # line 581
        '[123, 15, "N", "V", "0", "yes", "yes"],'  # line 588
        '[124, 5, "V", "N", "nominative", "yes", "yes"],'  # line 595
        '[125, -20, "V", "S", "locative", "no", "yes"],'  # line 602
        '[126, 15, "S", "N", "locative", "no", "yes"]]'  # line 609
    )),
    (-1, ('Prev_POS', 'POS', 'Prev2_POS_2', ('Case', 'Prev_Case')), json.loads("["
        '[127, -30, "S", "N", "V", "no"],'  # line 616
        '[128, 30, "S", "N", "V", "yes"]]'  # line 622
    )),
)
UNIT = 100

#: The rules that propose candidates, likewise, with tags in place of a weight.
PROPOSALS: tuple[tuple[int, tuple[object, ...], list[list[object]]], ...] = (
    (0, ('Lower',), json.loads("["
        '[1, ["Ncfsa"], "noč"],'  # line 10
        '[2, ["Agpfpn"], "mokre"]]'  # line 12
    )),
    (0, ('Tag_2', 'Suffix1'), json.loads("["
        '[3, ["Ncfsl"], ["Ncfsd", "Ncmpn"], "i"],'  # line 14
        '[4, ["Ncfsi"], "Ncfsa", "o"],'  # line 18
        '[5, ["Ncmsl"], "Ncmsd", "u"],'  # line 22
        '[6, ["Ncmsan"], "Ncmsn", "o"],'  # line 26
        '[7, ["Vmpr3s"], "Ncfsl", "i"],'  # line 30
        '[8, ["Agpfpn", "Agpfsg"], "Agpfpa", "e"],'  # line 34
        '[9, ["Ncfsg"], "Ncfpa", "e"],'  # line 38
        '[10, ["Ncfpa"], "Ncfsg", "e"],'  # line 42
        '[11, ["Ncmsn"], "Ncmsan", "ž"],'  # line 46
        '[12, ["Ncfsa"], "Ncfsn", "č"]]'  # line 50
    )),
    (0, ('Tag_1', 'Suffix1'), json.loads("["
        '[13, ["Ncnsn"], "Ncnsa", "e"],'  # line 54
        '[14, ["Sa"], "Sl", "v"],'  # line 58
        '[15, ["Npmsan"], "Npmsn", "r"],'  # line 62
        '[16, ["Agpfsn"], "Agpnpn", "a"],'  # line 66
        '[17, ["Rgp"], ["Vmer3s", "Vmpr3s"], "i"],'  # line 70
        '[18, ["Ncmpd"], "Ncmsi", "m"],'  # line 74
        '[19, ["Ncfsd"], "Ncfdn", "i"],'  # line 78
        '[20, ["Ncnsa"], "Ncnsn", "o"],'  # line 82
        '[21, ["Ncnsn"], "Ncnsa", "o"],'  # line 86
        '[22, ["Agpmpa"], "Agpfpa", "e"],'  # line 90
        '[23, ["Ncfsa"], "Ncfsn", "č"],'  # line 94
        '[24, ["Ncfpn"], "Ncfsg", "e"],'  # line 98
        '[25, ["Agpfpn"], "Agpfsg", "e"],'  # line 102
        '[26, ["Ncmsn"], "Vmpp-sm", "l"]]'  # line 106
    )),
)

#: The rules whose choice of a tagger no weights overrule.
FINAL: tuple[int, ...] = (
)

#: What the rules ask of a tagset: the values that they test, for each attribute.
TESTED: dict[str, tuple[str, ...]] = {
    'Animate': ('0',),
    'Case': ('0', 'accusative', 'dative', 'genitive', 'instrumental', 'locative', 'nominative'),
    'Number': ('plural', 'singular'),
    'POS': ('0', 'A', 'C', 'N', 'P', 'R', 'S', 'V'),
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
