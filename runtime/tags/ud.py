"""The values that Universal Dependencies defines for its universal features. A language may add its own."""

import re

_SPELLING = re.compile(r"[A-Z0-9][A-Za-z0-9]*")
_VALUES = {
    "Abbr": "Yes",
    "Animacy": "Anim Hum Inan Nhum",
    "Aspect": "Hab Imp Iter Perf Prog Prosp",
    "Case": """Abs Acc Erg Nom Abe Ben Cau Cmp Cns Com Dat Dis Equ Gen Ins Par Tem Tra Voc
        Abl Add Ade All Del Ela Ess Ill Ine Lat Loc Per Sbe Sbl Spl Sub Sup Ter""",
    "Clusivity": "Ex In",
    "Definite": "Com Cons Def Ind Spec",
    "Degree": "Abs Aug Cmp Dim Equ Pos Sup",
    "Evident": "Fh Nfh",
    "Foreign": "Yes",
    "Gender": "Com Fem Masc Neut",
    "Mood": "Adm Cnd Des Imp Ind Int Irr Jus Nec Opt Pot Prp Qot Sub",
    "NumType": "Card Dist Frac Mult Ord Range Sets",
    "Number": "Coll Count Dual Grpa Grpl Inv Pauc Plur Ptan Sing Tri",
    "Person": "0 Zero 1 2 3 4",
    "Polarity": "Neg Pos",
    "Polite": "Elev Form Humb Infm",
    "Poss": "Yes",
    "PronType": "Art Dem Emp Exc Ind Int Neg Prs Rcp Rel Tot",
    "Reflex": "Yes",
    "Tense": "Fut Imp Past Pqp Pres",
    "Typo": "Yes",
    "VerbForm": "Conv Fin Gdv Ger Inf Part Sup Vnoun",
    "Voice": "Act Antip Bfoc Cau Dir Inv Lfoc Mid Pass Rcp",
}


def universal_values(attribute: str) -> frozenset[str]:
    """Empty for a feature that is not universal. A layer, as in `Number[psor]`, has its feature's values."""
    return frozenset(_VALUES.get(attribute.partition("[")[0], "").split())


def spelt_as_ud(attribute: str, value: str) -> bool:
    """Whether some language could define the value: `Xyz` but neither `xyz` nor, for `Case`, `GEN`."""
    known = universal_values(attribute)
    parts = value.split(",")
    return all(part in known or (_SPELLING.fullmatch(part) and part.title() not in known) for part in parts)


def is_ud_value(attribute: str, value: str) -> bool:
    """Whether rules may test the value where neither a table nor `TAGSET UD` vouches for it.

    >>> is_ud_value("PronType", "Int,Rel"), is_ud_value("Case", "Gne"), is_ud_value("Variant", "Short")
    (True, False, True)
    """
    known = universal_values(attribute)
    return known.issuperset(value.split(",")) if known else spelt_as_ud(attribute, value)
