"""What a merge writes: no layer is lost, what restates one follows it, and valid CoNLL-U stays valid."""

import csv
import gzip
import random

import pytest
from merging import SECOND, merged
from official import validator_errors
from reading import read, tabbed

import metatag
from metatag.runtime.formats.reader import Options

FIRST, MAJORITY = "ELSE Tagger = Tagger1", "ELSE Tagger = Majority"


def conllu(*rows):
    """A sentence from rows of word, lemma, UPOS, XPOS and features, and perhaps a head and a relation."""
    cells = [row.split() for row in rows]
    lines = (" ".join([str(n), *row, *"____"][:10]) for n, row in enumerate(cells, 1))
    return f"# sent_id = 1\n# text = {' '.join(row[0] for row in cells)}\n{tabbed(*lines)}\n"


def xml(*tokens):
    return f"<TEI><s>{''.join(tokens)}</s></TEI>"


#: For each: the taggers' rows for one word, the rules, `--tag-attr`, and the merged row.
ONE_WORD = {
    "UPOS is not emptied": (["NOUN NN Number=Sing", "_ VBP _"], SECOND, None, "NOUN VBP Number=Sing"),
    "XPOS is not emptied": (
        ["VERB VBP Tense=Pres", "VERB _ Mood=Ind|Tense=Pres"],
        SECOND,
        None,
        "VERB VBP Mood=Ind|Tense=Pres",
    ),
    "a tagger of UPOS alone agrees": (
        ["NOUN NNS Number=Plur", "NOUN _ _"],
        SECOND,
        None,
        "NOUN NNS Number=Plur",
    ),
    "features are not emptied": (["VERB VBP Tense=Pres", "NOUN NNS _"], SECOND, None, "NOUN NNS Tense=Pres"),
    "a UPOS correction keeps the rest": (
        ["VERB VBZ Tense=Pres"] * 2,
        f'TAGSET UD IF Word = x THEN Tag = "UPosTag=AUX" {SECOND}',
        "upos",
        "AUX VBZ Tense=Pres",
    ),
    "UPOS alone is merged": (
        ["VERB NNS Number=Plur", "NOUN NN Number=Sing"],
        SECOND,
        "upos",
        "NOUN NNS Number=Plur",
    ),
    "UPOS alone erases nothing": (
        ["VERB NNS Number=Plur", "NOUN _ _"],
        SECOND,
        "upos",
        "NOUN NNS Number=Plur",
    ),
    "the vote is by layer": (["VERB VBZ _", "AUX VBZ _", "AUX VBZ _"], MAJORITY, None, "AUX VBZ _"),
    "one input is corrected": (["VERB VBZ _"], "IF Word = x THEN POS = AUX", None, "AUX VBZ _"),
    "XPOS goes to XPOS": (
        ["VERB VBN Tense=Past"] * 2,
        f"IF POS = VERB THEN Tag = VBD {FIRST}",
        None,
        "VERB VBD Tense=Past",
    ),
    "XPOS is tested beside features": (
        ["VERB VBN Tense=Past", "ADV RB _"],
        f"IF Tag_1 = VBN AND Tense_1 = Past THEN Tagger = Tagger1 {SECOND}",
        None,
        "VERB VBN Tense=Past",
    ),
    "several values are sorted": (
        ["PRON WP Case=Nom"] * 2,
        f'IF POS = PRON THEN PronType = "Rel,Int" {FIRST}',
        None,
        "PRON WP Case=Nom|PronType=Int,Rel",
    ),
    "Person=0 is a value": (
        ["VERB _ Person=0|Tense=Pres"] * 2,
        f"IF POS = VERB THEN Tense = Past {FIRST}",
        None,
        "VERB _ Person=0|Tense=Past",
    ),
    "an empty column is filled": (["VERB _ _", "VERB VBZ Tense=Pres"], SECOND, None, "VERB VBZ Tense=Pres"),
    "unsorted features keep their bytes": (
        ["VERB VBZ Z=A|B=C", "AUX VBZ B=C|Z=A"],
        SECOND,
        None,
        "AUX VBZ Z=A|B=C",
    ),
}


@pytest.mark.parametrize("case", ONE_WORD)
def test_layers_of_one_word(tmp_path, case):
    rows, rules, layers, expected = ONE_WORD[case]
    inputs = {f"{k}.conllu": conllu(f"x x {row}") for k, row in enumerate(rows)}
    assert merged(tmp_path, inputs, rules, options=[Options(tag_attr=layers)])[0] == conllu(f"x x {expected}")


def test_features_that_outlive_their_upos_get_a_note(tmp_path):
    inputs = {"a.conllu": conllu("x x VERB VBP Tense=Pres"), "b.conllu": conllu("x x NOUN NNS _")}
    assert "b.conllu gives no features" in str(merged(tmp_path, inputs)[1])


def test_a_silent_tagger_has_no_vote(tmp_path):
    rows = ["well ADV RB _", "well NOUN NN _", "well NOUN NN _", "_ _ _ _"]
    inputs = {f"{k}.conllu": conllu("The the DET DT _", f"well {row}") for k, row in enumerate(rows)}
    assert merged(tmp_path, inputs, MAJORITY)[0] == inputs["1.conllu"]


@pytest.mark.parametrize("layers", [None, "feats"])
def test_the_empty_list_of_features_can_win(tmp_path, layers):
    first, second = (
        conllu("She she PRON PRP Case=Nom", f"left left ADV RB {feats}") for feats in ("Tense=Past", "_")
    )
    assert (
        merged(tmp_path, {"a.conllu": first, "b.conllu": second}, options=[Options(tag_attr=layers)])[0]
        == second
    )


def test_corrections_without_an_else_are_refused_for_several_inputs(run, write):
    inputs = write("a.conllu", conllu("She she PRON PRP _")), write("b.conllu", conllu("She she DET DT _"))
    refused = run("merge", *inputs, "--rules", write("r", "IF Lower = she THEN Case = Acc"), status=1)
    assert "ELSE Tagger = Tagger2" in refused.stderr


def test_a_prague_tag_with_an_equals_sign_is_an_xpos(tmp_path):
    first, second = (
        conllu("5 5 NUM C=------------- NumForm=Digit", f"psů pes NOUN {tag} _") for tag in ("NNMP2", "NNMP4")
    )
    rules = f"IF Prev_POS_1 = C THEN Tagger = Tagger1 {SECOND}"
    assert merged(tmp_path, {"a.conllu": first, "b.conllu": second}, rules)[0] == first


#: Two files, of which the second must be the result.
WHOLE = {
    "several pointers": (
        xml('<w ana="{}">barks</w><w ana="#noun {}">sheep</w>'),
        ["#noun #plural", "#singular"],
        ["#verb #singular #third", "#plural"],
    ),
    "UPOS in two places": (
        xml('<w pos="{0}" msd="UPosTag={0}|{1}" ana="x:{2}" lemma="stát">stát</w>'),
        ["NOUN", "Case=Nom", "N1"],
        ["VERB", "VerbForm=Inf", "Vf"],
    ),
    "BNC": (
        xml('<w c5="{}" hw="{}" pos="{}">saw </w><w c5="AT0" hw="the" pos="ART">the</w>'),
        ["NN1", "saw", "SUBST"],
        ["VVD", "see", "VERB"],
    ),
    "morphology in msd": (
        xml('<w lemma="mur" pos="NOMcom" msd="{}">murs</w>'),
        ["NOMB.=s|CAS=n"],
        ["NOMB.=p|CAS=r"],
    ),
    "morphology in a column": (
        tabbed("form lemma POS morph", "murs mur NOMcom {}"),
        ["NOMB.=s|CAS=n"],
        ["NOMB.=p|CAS=r"],
    ),
    "upostag": (
        tabbed("form lemma xpostag upostag feats", "ég ég {} {} Case=Nom"),
        ["[N]", "NOUN"],
        ["[Prop]", "PROPN"],
    ),
    "an old UPOS": (
        xml('<w pos="CONJ" msd="_">és</w><w pos="NOUN" msd="{}">kertet</w>'),
        ["Case=Acc"],
        ["Case=Nom"],
    ),
    "lemmaRef": (
        xml('<w pos="{}" lemma="{}" lemmaRef="lex.xml#{}">saw</w>'),
        ["NN", "saw", "e1"],
        ["VBD", "see", "e7"],
    ),
    "lempos": (tabbed("word tag lempos", "hiša {} {}"), ["Ncfsn", "hiša-s"], ["Vmpr3s", "hišati-g"]),
}


@pytest.mark.parametrize("case", WHOLE)
def test_the_whole_analysis_changes_together(tmp_path, case):
    text, old, new = WHOLE[case]
    output, summary = merged(tmp_path, {"a": text.format(*old), "b": text.format(*new)})
    assert (output, summary.disagreements) == (text.format(*new), 1 + (case == "several pointers"))


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        (tabbed("word tag lempos", "saw {}", "is VBZ be-v"), "NN\tsaw-n", "VVD\tsee-v"),
        (tabbed("word tag lempos", "saw {}", "is VBZ be-g"), "NN\tsaw-s", "VVD\tsee-g"),
        (
            xml('<w {}>saw</w><w pos="VBZ">is</w>'),
            'pos="NN" lemma="saw" lemmaRef="a#saw"',
            'pos="VVD" lemma="see" lemmaRef="a#see"',
        ),
        (
            xml('<w {}>saw</w><w pos="VBZ" lemma="see" lemmaRef="#7">is</w>'),
            'pos="NN" lemma="saw" lemmaRef="#1"',
            'pos="VVD" lemma="see" lemmaRef="#7"',
        ),
    ],
)
def test_what_restates_a_layer_follows_a_winner_that_lacks_it(tmp_path, text, old, new):
    output, summary = merged(
        tmp_path, {"a": text.format(old), "b": tabbed("word tag lemma", "saw VVD see", "is VBZ _")}
    )
    assert (output, summary.notes) == (text.format(new), [])


def test_it_follows_a_correction_too(tmp_path):
    text = xml('<w pos="{0}" msd="UPosTag={0}" lemma="{1}" lemmaRef="#{1}">is</w>')
    rules = 'IF Word = is THEN UPOS = AUX IF Word = is THEN Lemma = "be"'
    assert merged(tmp_path, [text.format("VERB", "i")], rules)[0] == text.format("AUX", "be")


def test_a_lemma_rule_leaves_the_suffix_to_the_tag(tmp_path):
    inputs = {"a": tabbed("word tag lempos", "saw NN saw-n"), "b": tabbed("word tag lempos", "saw VVD see-v")}
    assert merged(tmp_path, inputs, f"{FIRST} ELSE Lemma = Tagger2")[0] == inputs["a"].replace(
        "saw-n", "see-n"
    )


def test_a_reference_that_cannot_follow_stays_with_a_note(tmp_path):
    text = xml('<w pos="{}" lemma="{}" lemmaRef="#1">saw</w>')
    output, summary = merged(
        tmp_path, {"a": text.format("NN", "saw"), "b": "word\ttag\tlemma\nsaw\tVVD\tsee\n"}
    )
    assert output == text.format("VVD", "see")
    assert "keep their old lemmaRef" in str(summary)


def test_one_old_upos_value_changes_no_rule_and_no_score(tmp_path, write):
    text = xml(
        '<w pos="{}" msd="Case=Nom">vár</w><w pos="CONJ" msd="_">és</w>',
        '<w pos="NOUN" msd="Case=Acc">kertet</w>',
    )
    rules = f"IF POS_1 = NOUN THEN Tagger = Tagger2 {FIRST}"
    output, summary = merged(tmp_path, [text.format("NOUN"), text.format("PROPN")], rules)
    assert (output, summary.disagreements) == (text.format("PROPN"), 1)
    inputs = [tmp_path / "a.xml", tmp_path / "b.xml"]
    assert metatag.evaluate(inputs, write("r", rules), gold=inputs[0]).tags.taggers == {1: 3, 2: 2}


def test_treetaggers_unknown_is_no_lemma(tmp_path):
    text = tabbed("We PP we", "vlogged {}", "daily RB daily")
    output, _ = merged(tmp_path, {"a": text.format("VVN\tvlog"), "b": text.format("VVD\t<unknown>")})
    assert output == text.format("VVD\tvlog")


def test_a_lemmatiser_is_a_tagger_with_one_layer(tmp_path):
    inputs = {"a.conllu": conllu("saw saw VERB VBD _"), "b.tsv": "word\tlemma\nsaw\tsee\n"}
    assert merged(tmp_path, inputs, f"{FIRST} ELSE Lemma = Tagger2")[0] == conllu("saw see VERB VBD _")


PARSED = conllu(
    "She she PRON PRP Case=Nom 3 nsubj",
    "has have AUX VBZ Tense=Pres 3 aux",
    "left leave VERB VBN Tense=Past 0 root",
)


def third(attributes):
    return xml(
        '<w pos="PRP" msd="UPosTag=PRON|Case=Nom">She</w><w pos="VBZ" msd="UPosTag=AUX|Tense=Pres">has</w>',
        f"<w {attributes}>left</w>",
    )


@pytest.mark.parametrize(
    ("other", "row"),
    [
        (third('pos="VBD" msd="UPosTag=VERB|Tense=Past|Mood=Ind"'), "leave VERB VBD Mood=Ind|Tense=Past"),
        ("She\tPRP\nhas\tVBZ\nleft\tVBD\n", "leave VERB VBD Tense=Past"),
        (third('lemma=" go&#9; off" pos="V B" msd="UPosTag=VERB|A=Z,B"'), "go~off VERB V_B A=B,Z"),
        (third('pos="CC" msd="UPosTag=CONJ|tense=past"'), "leave VERB CC Tense=Past"),
    ],
)
def test_valid_conllu_stays_valid_whatever_the_other_format_holds(tmp_path, other, row):
    output, summary = merged(tmp_path, {"a.conllu": PARSED, "b": other})
    assert output.endswith(tabbed(f"3 left {row} 0 root _ _", ""))
    assert validator_errors(tmp_path / "a.conllu") == validator_errors(tmp_path / "out") == []
    assert ("such as CONJ, tense=past" in str(summary)) == ("CONJ" in other)


def test_a_new_upos_that_contradicts_its_relation_is_counted_and_listed(tmp_path):
    second = PARSED.replace("AUX", "VERB").replace("\tPRON", "\tPROPN")
    output, summary = merged(tmp_path, {"a.conllu": PARSED * 30, "b.conllu": second * 30})
    assert (output, summary.contradiction_count) == (second * 30, 30)
    assert 'a.conllu, token 5: "has" is now VERB, with the relation aux' in str(summary)
    assert "and 10 more" in str(summary)


def test_a_vote_passes_the_validator_wherever_its_inputs_do(data, tmp_path, write):
    """Each kind of error in the output is one that some input has."""
    rules, checked = write("majority.rules", MAJORITY), 0
    with open(data / "ensembles/cases.tsv", encoding="utf-8") as file:
        cases = list(csv.DictReader(file, delimiter="\t"))
    errors = {}
    for folder, taggers in dict.fromkeys((case["folder"], case["taggers"]) for case in cases):
        inputs = [data / f"ensembles/{folder}/test/{name}.conllu.gz" for name in taggers.split()]
        metatag.merge(inputs, rules, tmp_path / "out.conllu")
        for path in set(inputs) - errors.keys():
            errors[path] = validator_errors(write("in.conllu", gzip.decompress(path.read_bytes())))
        known = {kind for path in inputs for kind in errors[path]}
        assert set(validator_errors(tmp_path / "out.conllu")) <= known, (folder, taggers)
        checked += 1
    assert checked == 15


VALUES = {
    "upos": ["NOUN", "VERB", "ADJ"],
    "feats": ["Case=Nom", "Case=Acc|Number=Plur", "Number=Sing|Case=Gen", "_"],
    "tag": ["NN", "NNS"],
    "lemma": ["a", "ž", "R&D"],
}


def as_conllu(names, rows):
    order = "lemma", "upos", "tag", "feats"
    return tabbed(
        *(" ".join(["1", row["word"], *(row.get(name, "_") for name in order), *"____"]) for row in rows)
    )


def as_columns(names, rows, separator="\t"):
    names = ["word", *names]
    header = [name.replace("tag", "xpos") for name in names]
    return "".join(separator.join(cells) + "\n" for cells in [header, *(map(row.get, names) for row in rows)])


def as_attributes(names, rows):
    def token(row):
        pairs = (f' {name.replace("tag", "xpos")}="{row[name]}"' for name in names)
        return f"<w{''.join(pairs).replace('&', '&amp;')}>{row['word']}</w>\n"

    return xml(*map(token, rows))


def as_msd(names, rows):
    def token(row):
        pairs = [f"UPosTag={row['upos']}", row.get("feats", "_")]
        attributes = [f'msd="{"|".join(pair for pair in pairs if pair != "_")}"']
        attributes += [f'ana="mte:{row["tag"]}"'] if "tag" in row else []
        attributes += [f'lemma="{row["lemma"].replace("&", "&amp;")}"'] if "lemma" in row else []
        return f"<w {' '.join(attributes)}>{row['word']}</w>\n"

    return xml(*map(token, rows))


def some_input(rng, size):
    """A tagger's text, its rows, and the layers that its file has a place for."""
    names = rng.sample(list(VALUES), rng.randint(1, 4))
    names += [rng.choice(["upos", "tag"])] * {"upos", "tag"}.isdisjoint(names)
    rows = [{"word": f"w{n}", **{name: rng.choice(VALUES[name]) for name in names}} for n in range(size)]
    rows[0] |= {"feats": "Case=Nom"} if "feats" in names else {}
    forms = [as_conllu, as_columns, lambda *given: as_columns(*given, ";"), as_attributes]
    form = rng.choice(forms + [as_msd] * ("upos" in names))
    places = {as_conllu: VALUES, as_msd: [*names, "feats"]}.get(form, names)
    return form(names, rows), rows, places


def in_order(feats):
    return "|".join(sorted(feats.split("|"))).strip("_")


def test_no_layer_is_lost_and_an_untouched_one_keeps_its_bytes(tmp_path, chunked, seeds):
    targets = {"upos": "UPOS", "feats": "Feats", "tag": "XPOS", "lemma": "Lemma"}
    for seed in seeds(200):
        chunked(seed)
        rng = random.Random(seed)
        size = rng.randint(1, 30)
        texts, tables, places = zip(*(some_input(rng, size) for _ in range(rng.randint(2, 4))))
        winners = {name: rng.randrange(len(texts)) for name in targets}
        rules = "".join(f"ELSE {targets[name]} = Tagger{k + 1}\n" for name, k in winners.items())
        output, _ = merged(tmp_path, dict(zip("abcd", texts)), rules + FIRST, mode="strict")
        untouched = True
        for name in places[0]:
            for row, value in enumerate(read(tmp_path / "out", name)):
                own = tables[0][row].get(name, "_")
                chosen = tables[winners[name]][row].get(name, own)
                stays = in_order(chosen) == in_order(own)
                assert (value or "") == (own.strip("_") if stays else in_order(chosen)), (seed, name, row)
                untouched &= stays
        assert (output == texts[0]) == untouched, seed
