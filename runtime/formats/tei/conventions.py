"""The ways in which TEI corpora keep a token's analysis in its attributes."""

import re
from collections.abc import Mapping

from ...errors import InputError
from ...tags.tagset import UPOS_TAGS
from ..fields import Features, Field, Keyed, Pointer, keys_of
from ..reader import Options

#: The attributes that are taken without being named.
USUAL = ("msd", "ana", "pos")
#: Prefixes that always point to a tag, whatever else `ana` holds.
_TAG_PREFIXES = {"mte:", "msd:"}
#: What `--tag-attr` may say in place of an attribute, in any format.
ROLES = ("xpos", "upos", "feats", "ud")
_FEATURES = re.compile(r"_|[^\s|=(]++=[^|]*+(?:\|[^\s|=]++=[^|]*+)*+")
_PREFIX = re.compile(r"(?<!\S)(?:[A-Za-z][\w.-]*+:|[^\s#]*+#)(?=\S)")


def named_attribute(options: Options) -> str:
    """The attribute in `--tag-attr msd`, `msd/XPOS` or `ana/mte:`."""
    return (options.tag_attr or "").partition("/")[0]


def find_fields(
    samples: Mapping[str, set[str]], options: Options, has_tag: bool, name: str
) -> dict[str, Field]:
    """The fields in attributes that were just met, given some values of each."""
    fields: dict[str, Field] = {}
    #: The places that could hold the tag, by what `--tag-attr` calls them.
    choices: dict[str, Field] = {}
    for attribute, values in samples.items():
        if attribute == (options.lemma_attr or "lemma"):
            fields["lemma"] = Field(attribute)
        elif all(map(_FEATURES.fullmatch, values)):
            keys = keys_of(values)
            fields["feats"] = Features(attribute)
            for key in keys.keys() & {"upostag", "upos"}:
                fields["upos"] = Keyed(attribute, keys[key])
            for key in keys.keys() & {"xpostag", "xpos"}:
                choices[f"{attribute}/{keys[key]}"] = Keyed(attribute, keys[key])
        elif attribute != "msd" and values <= UPOS_TAGS:
            fields["upos"] = Field(attribute)
        else:
            choices |= _plain_choices(attribute, values)
    if not has_tag and (tag := _tag(choices, samples, options, name)):
        fields["tag"] = tag
    return fields | {choice: field for choice, field in choices.items() if field is not fields.get("tag")}


def _plain_choices(attribute: str, values: set[str]) -> dict[str, Field]:
    prefixes = set(_PREFIX.findall(" ".join(values))) if attribute == "ana" else set()
    if not prefixes:
        return {attribute: Field(attribute)}
    return {
        f"{attribute}/{prefix}": Pointer(attribute, prefix)
        for prefix in sorted(prefixes & _TAG_PREFIXES or prefixes)
    }


def _tag(
    choices: dict[str, Field], samples: Mapping[str, set[str]], options: Options, name: str
) -> Field | None:
    attribute, _, part = (options.tag_attr or "").partition("/")
    if attribute in samples:
        choices = {choice: field for choice, field in choices.items() if field.place == attribute}
        if part:
            return choices.get(f"{attribute}/{part}") or (Pointer if part[-1] in ":#" else Keyed)(
                attribute, part
            )
        if not choices:
            return Field(attribute)
    elif attribute and attribute not in ROLES:
        return None
    if len(choices) > 1:
        if attribute in ("upos", "feats", "ud"):
            return None
        ways = " or ".join(f"--tag-attr {choice}" for choice in choices)
        raise InputError(f"{name}: more than one attribute could hold the tag; choose with {ways}")
    return next(iter(choices.values()), None)
