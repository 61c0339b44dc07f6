"""The ways in which XML corpora keep a token's layers in its attributes."""

import re
from collections.abc import Mapping, Sequence

from ...errors import InputError
from ..contents import are_features, are_ud_features, are_upos, fields_of_list
from ..fields import Cell, Field, Keyed, Pointer, layer_cell
from ..reader import Options

#: The attributes that hold one layer in every corpus.
_FIXED = {"upos": "upos", "xpos": "tag", "feats": "feats", "morph": "feats", "morphology": "feats"}
#: The attributes that are taken without being named. `pos` is last, since its layer depends on the others.
USUAL = (*_FIXED, "ana", "msd", "c5", "postag", "pos")
#: Prefixes that always point to a tag, whatever else `ana` holds.
_TAG_PREFIXES = {"mte:", "msd:"}
_PREFIX = re.compile(r"(?<!\S)(?:[A-Za-z][\w.-]*+:|[^\s#]*+#)(?=\S)")

#: Some values of each attribute.
Samples = Mapping[str, Sequence[str]]


def named_attribute(options: Options) -> str:
    """The attribute in `--tag-attr msd`, `msd/XPOS` or `ana/mte:`."""
    return "" if options.layers else (options.tag_attr or "").partition("/")[0]


def lemma_attributes(options: Options) -> tuple[str, ...]:
    """Those that may hold the lemma, the likeliest first, and then the one that points to it."""
    return (options.lemma_attr, "lemmaRef") if options.lemma_attr else ("lemma", "hw", "lemmaRef")


def add_fields(fields: dict[str, Field], samples: Samples, options: Options, name: str) -> None:
    """Add the fields of the attributes that have none yet. A field that was found keeps its meaning.

    A second place for the UPOS is called `upos2`, and one for a tag by what `--tag-attr` would call it.
    """
    taken = {field.place for field in fields.values()}
    *lemmas, reference = lemma_attributes(options)
    for attribute in filter(samples.__contains__, lemmas):
        fields.setdefault("lemma", _cell("lemma", attribute, samples))
    if reference in samples:
        fields.setdefault(reference, Field(reference))
    named = named_attribute(options)
    #: The places that could hold the XPOS, by what `--tag-attr` calls them.
    choices: dict[str, Field] = {}
    for attribute in dict.fromkeys((named, *USUAL)):
        if attribute not in samples or attribute in taken:
            continue
        found = _fields_of(attribute, samples, fields, bool(choices), attribute == named)
        for key, field in found.items():
            if key in ("upos", "feats"):
                fields.setdefault("upos2" if key == "upos" and key in fields else key, field)
            else:
                choices[key] = field
    if "tag" not in fields and (tag := _chosen(choices, samples, options, name)):
        fields["tag"] = tag
    fields |= {choice: field for choice, field in choices.items() if not _overlap(field, fields.get("tag"))}


def _cell(layer: str, attribute: str, samples: Samples) -> Field:
    # TIGER writes `--` for no lemma.
    empty = "--" if layer == "lemma" and "morph" in samples and "--" in samples[attribute] else ""
    return layer_cell(layer, attribute, attribute, samples[attribute], empty)


def _fields_of(
    attribute: str, samples: Samples, fields: Mapping[str, Field], has_choice: bool, is_named: bool
) -> dict[str, Field]:
    """The UPOS and the features in one attribute, and under other keys the places that could be XPOS."""
    values = samples[attribute]
    layer = _FIXED.get(attribute)
    if layer != "tag" and are_features(values):
        found = fields_of_list(attribute, attribute, values)
        if isinstance(tag := found.pop("tag", None), Keyed):
            found[f"{attribute}/{tag.key}"] = tag
        return found
    if not layer and attribute != "msd" and are_upos(values):
        layer = "upos"
    elif attribute == "pos" and not is_named and "upos" not in fields:
        # Beside a finer tag or a morphology string it is coarse. Beside UD's features it is a tagger's XPOS.
        has_morphology = "feats" in fields and not are_ud_features(samples[str(fields["feats"].place)])
        layer = "upos" if has_choice or has_morphology or "tag" in fields else None
    if layer in ("upos", "feats") and not (is_named and attribute in _FIXED):
        return {layer: _cell(layer, attribute, samples)}
    prefixes = set(_PREFIX.findall(" ".join(set(values)))) if attribute == "ana" else set()
    pointers = {
        f"{attribute}/{each}": Pointer(attribute, each)
        for each in sorted(prefixes & _TAG_PREFIXES or prefixes)
    }
    return dict(pointers) or {attribute: _cell("tag", attribute, samples)}


def _chosen(choices: dict[str, Field], samples: Samples, options: Options, name: str) -> Field | None:
    attribute, part = named_attribute(options), (options.tag_attr or "").partition("/")[2]
    if attribute:
        if attribute not in samples:
            return None
        if part:
            kind = Pointer if part[-1] in ":#" else Keyed
            return choices.get(f"{attribute}/{part}") or kind(attribute, part)
        own = [field for field in choices.values() if field.place == attribute]
        return _cell("tag", attribute, samples) if len(own) > 1 else next(iter(own), None)
    if "xpos" in choices or len(choices) < 2:
        return choices.get("xpos") or next(iter(choices.values()), None)
    if options.layers and "tag" not in options.layers:
        return None
    ways = " or ".join(f"--tag-attr {choice}" for choice in choices)
    raise InputError(f"{name}: more than one attribute could hold the tag; choose with {ways}")


def _overlap(field: Field, tag: Field | None) -> bool:
    """Whether the tag's field covers the other."""
    return tag is not None and (field == tag or (field.place == tag.place and isinstance(tag, Cell)))
