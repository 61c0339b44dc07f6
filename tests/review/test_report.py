import re

import pytest
from review_cases import EXAMPLE, JUDGED, PAIR, RULES, TABLE, THREE, lemma_case

from metatag.compiler.targets.english import English
from metatag.grammar.parser import parse
from metatag.review.inputs import Inputs
from metatag.review.rule_source import RuleSource
from metatag.review.rule_stats import profile
from metatag.review.score import score_program
from metatag.runtime.tags.tagset import read_table


@pytest.fixture
def report(browser, run, tmp_path):
    """Open a report while offline. The test fails if the page has an error, or asks for anything."""
    page, problems = browser.new_page(offline=True), []
    path = tmp_path / "report.html"
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: problems.append(message.text))
    page.on("request", lambda request: request.url.startswith(path.as_uri()) or problems.append(request.url))

    def report(*arguments):
        run("report", *arguments, "-o", path)
        page.goto(path.as_uri())
        return page

    yield report
    page.close()
    assert not problems


def column(page, number):
    return page.locator(f"#list tbody td:nth-child({number})").all_inner_texts()


def test_a_rule_shows_its_text_reading_record_and_examples(report):
    page = report(*JUDGED, "--rules", RULES)
    assert "93.75 %" in page.inner_text("#chart .merged")
    assert page.inner_text("#detail h2").startswith("Line 24")
    page.click("#list tbody tr >> nth=1")
    shown = page.inner_text("#detail")
    assert "# A noun agrees with the adjective before it.\nIF Prev_POS_1 = A AND\n   POS_1 = N AND" in shown
    assert "tagger 1’s part of speech for the previous token is adjective (A)" in shown
    assert "Fired 3 times; right on 3 of 3 words (100 %)." in shown
    assert "Brez dobre volje ni uspeha ." in shown
    assert page.locator("#detail mark").all_inner_texts() == ["avto", "volje", "ulice"]
    page.keyboard.press("ArrowUp")
    page.reload()
    assert page.inner_text("#detail h2") == "Line 11"


def test_harmful_and_unused_rules_are_one_click_away(report):
    page = report(*JUDGED, "--rules", RULES)
    page.click("text=1 unused rule")
    assert column(page, 1) == ["29"]
    assert "never fired" in page.inner_text("#detail")
    page.click("text=1 harmful rule")
    assert column(page, 1) == ["24"]
    assert "Naming Tagger2 would gain 2 words." in page.inner_text("#detail")


def test_searching_and_sorting(report):
    page = report(*JUDGED, "--rules", RULES)
    page.click("th >> text=Fired")
    assert column(page, 3) == ["12", "7", "4", "3", "0"]
    page.click("th >> text=Fired")
    assert column(page, 3) == ["0", "3", "4", "7", "12"]
    page.click("th >> text=Right")
    assert column(page, 4) == ["25 %", "83 %", "100 %", "100 %", ""]
    searches = {"DUAL": ["29"], "pos_1=v": ["24"], "POS_1 = S": [], "case noun 17": ["17"], "hotel": ["24"]}
    for query, lines in searches.items():
        page.fill("#search", query)
        assert column(page, 1) == lines
        assert page.is_visible("#empty") == (not lines)


def test_the_published_tree(report, jos, tmp_path):
    page = report(jos.tg3, "--rules", jos.tree, "--tagset", jos.table)
    assert (tmp_path / "report.html").stat().st_size < 5_000_000
    assert page.inner_text("#count") == "2,831 rules"
    page.click("#more")
    assert len(column(page, 1)) == 200
    page.click("[data-view=tree]")
    nodes = page.locator("#tree .node:visible code")
    assert not page.locator("#tree > details > .node .unused").count()
    assert nodes.count() == 4
    nodes.first.click()
    assert nodes.nth(1).inner_text() == "Next_Definiteness_2 = 0"
    nodes.first.click()
    assert nodes.count() == 4
    page.fill("#search", "5")
    assert nodes.all_inner_texts() == [
        "Number_1 = 0 AND Next_Definiteness_2 = 0 AND POS_1 = C AND Case_2 = 0"
    ]


def test_the_tree_is_the_one_in_the_file(report):
    tree = EXAMPLE / "decision-tree.txt"
    page = report("--rules", tree, "--tagset", TABLE)
    page.click("[data-view=tree]")
    lines = tree.read_text().splitlines()
    assert page.locator("#tree code").all_inner_texts() == [line.partition("=>")[0].strip() for line in lines]
    assert page.locator("#tree details div code").count() == sum(line[0] == "\t" for line in lines)


def test_without_gold_tags(report):
    page = report(*PAIR, "--rules", RULES)
    assert page.locator("#list th").all_inner_texts() == ["Line", "Rule", "Fired"]
    assert page.locator("#chart b").all_inner_texts() == ["14", "12"]
    assert "Examples (3 of 12)" in page.inner_text("#detail")
    assert not page.locator("[data-filter=harmful]").count()


def test_lemma_rules_and_three_taggers(report, write):
    first, second, gold, rules = lemma_case(write)
    page = report(first, second, "--gold", gold, "--rules", rules)
    page.click("#list tbody tr >> nth=0")
    assert "Take tagger 2’s lemma where this token is “je”." in page.inner_text("#detail")
    assert "Tagger2 biti (taken)" in page.inner_text("#detail")
    page = report(write("a.tg3", THREE), "--rules", EXAMPLE / "majority.rules")
    assert "Naming Tagger3 would gain 1 word." in page.inner_text("#detail")


def test_gaps_are_said(report, write):
    second = write("2.xml", PAIR[1].read_text("utf-8").replace('<w lemma="juha" msd="Ncfsa">juho</w>', ""))
    page = report(PAIR[0], second, "--rules", RULES)
    page.click("text=Notes on the input: 1 gap")
    assert 'has "juho" where' in page.inner_text("#notes")


def test_text_stays_text(report, write):
    markup = "</script><!--<script><img/src=x><u>&amp;"
    corpus = write("<u>.tg3", f"{markup}\t<u>\t<u>\t__proto__\n")
    rules = write(
        "<u>.rules", f'# {markup}\nIF Word = "{markup}" THEN Tagger = Tagger1\nELSE Tagger = Tagger2\n'
    )
    page = report(corpus, "--rules", rules)
    assert page.inner_text("#detail mark") == markup
    assert page.inner_text("#detail pre").count(markup) == 2
    assert "<u>.rules" in page.inner_text("h1")
    page.click("[data-view=tree]")
    assert not page.locator("img, u").count()


def test_the_same_inputs_give_the_same_page(run):
    pages = {run("report", *JUDGED, "--rules", RULES).stdout for _ in range(2)}
    assert len(pages) == 1


def test_a_module_is_refused(run):
    run("compile", RULES, "-o", "rules.py")
    assert "report on slovene.rules" in run("report", *PAIR, "--rules", "rules.py", status=1).stderr


def test_a_rule_s_harm_is_what_naming_the_other_tagger_gains(jos, write):
    text = "IF POS_1 = N THEN Tagger = Tagger1\nIF POS_1 = V THEN Tagger = Tagger1\nELSE Tagger = Tagger2\n"
    texts = Inputs([jos.tg3])
    before = profile(texts, RuleSource(write("a.rules", text), jos.table).program)
    edited = write("b.rules", text.replace("V THEN Tagger = Tagger1", "V THEN Tagger = Tagger2"))
    after = score_program(texts, RuleSource(edited, jos.table).program)
    assert before.rules[1].harm == after.tags.correct - before.score.tags.correct > 0


@pytest.mark.parametrize(
    ("condition", "reading"),
    [
        ("Next_Case_2 IN {dative, 0}", "tagger 2’s case for the next token is dative or absent"),
        ("Case_1 = 0", "tagger 1 gives no case to this token"),
        ("Negative_1 = yes", "tagger 1’s negation for this token is yes"),
        ('POS_1 NOT IN {N, ","}', "tagger 1’s part of speech for this token is neither noun (N) nor “,”"),
        ("Agree_Case != yes", "the taggers do not agree on the case of this token"),
        ("Word != @Prev2_Word", "the form of this token differs from the form of the token two back"),
        ("Prev_Lower != je", "the previous token is not “je” (ignoring capitals)"),
        ('Lower MATCHES "ly$"', "the lower-case form of this token matches the pattern “ly$”"),
        ("VerbForm_2 = Fin", "tagger 2’s verb form for this token is Fin"),
        ("Field[ner]_2 = PER", "the “ner” field of this token in tagger 2’s input is “PER”"),
        ("Suffix2 != ja", "this token does not end in “ja”"),
        ("Shape = title", "this token is capitalised"),
        ("Prev_Shape NOT IN {upper, number}", "the previous token is neither in capitals nor a number"),
        ("Next_Last = yes", "the next token is the last of its sentence"),
        ("Majority_3 = no", "tagger 3 is not in the majority on this token"),
        ("Votes_1 = 2", "the number of votes for tagger 1’s tag on this token is 2"),
    ],
)
def test_plain_english(condition, reading):
    rules = parse(f"IF {condition} THEN Tagger = Tagger1")
    assert English(rules, read_table(TABLE)).condition(rules.rules[0].conditions[0]) == reading


def test_folders_of_real_files(report, data, write):
    for name in ("siparl.conllu", "gum-news-asylum.conllu"):
        text = (data / "corpora" / name).read_text("utf-8")
        write(f"one/{name}", text)
        write(f"two/{name}", text.replace("\tADP\t", "\tADV\t"))
    page = report(
        "one",
        "two",
        "--gold",
        "one",
        "--rules",
        write("ud.rules", "IF POS_1 = ADP THEN Tagger = Tagger2\nELSE Tagger = Tagger2"),
    )
    assert column(page, 4) == ["0 %", ""]
    shown = page.inner_text("#detail")
    assert "one/siparl.conllu, token" in shown
    assert "one/gum-news-asylum.conllu, token" in shown


def test_weighted_rules(report, write):
    words = ", ".join(['"a,\\""', *(f"w{n}" for n in range(29)), "most"])
    rules = write(
        "a.rules",
        f"ELSE Tagger = Tagger2\nIF Word IN {{{words}}} THEN Candidates += {{Ncmsan}}\n"
        "IF Case = @Prev[S]_Case_1 THEN Score += 2\nIF Tag = @Tag_1 THEN Score += -0.5\n",
    )
    corpus = write("a.tg3", "za\tSa\tSa\tSa\nmost\tNcmsan\tNcmsl\tNcmsn\n")
    page = report(corpus, "--rules", rules, "--tagset", TABLE)
    assert "1 decision where the taggers differ" in page.inner_text("#summary")
    assert "Weights may matter together" in page.inner_text("#summary")
    assert 'Word IN {"a,\\"", w0, w1, w2, w3, w4, … 25 more}' in column(page, 2)[1]
    page.click("#list tbody tr >> nth=1")
    assert "w28, most}" in page.inner_text("#detail pre")
    assert "or any of 20 others" in page.inner_text("#detail")
    page.click("#list tbody tr >> nth=2")
    shown = " ".join(page.inner_text("#detail").split())
    assert "the candidate case for this token is the same as tagger 1’s case for the nearest prep" in shown
    assert "Decisive 1 time" in shown and "Winner Ncmsan Runner-up Ncmsn" in shown
    page.click("#list tbody tr >> nth=3")
    shown = page.inner_text("#detail")
    assert "Lower a candidate tag’s score by 0.5" in shown and "never decided a word alone" in shown


CORRECTED = """
IF Word = a THEN Tagger = Tagger1
ELSE Tagger = Tagger2
IF Word = a AND Tag = Vv THEN Tag = Nn (90 % of 20)
IF Word = b THEN Tag = Aa
IF Word = c THEN Tag = Aa
"""
#: The choice on "a" is wrong but is corrected; no tagger has "b" right; and the last rule breaks "c".
CORRECTED_TEXT = "a\tNn\tVv\tNn\nb\tAa\tNn\tVv\nc\tNn\tVv\tNn\nd\tAa\tNn\tVv\ne\tAa\tVv\tVv\n"


def test_corrections_are_labelled_and_counted_as_merge_counts_them(report, write, run):
    corpus, rules = write("a.tg3", CORRECTED_TEXT), write("a.rules", CORRECTED)
    page = report(corpus, "--rules", rules)
    lines = [" ".join(line.split()) for line in page.locator("#outcomes .line").all_inner_texts()]
    assert lines == [
        "Right; a tagger right 1",
        "Right; no tagger right 1",
        "Wrong; a tagger right 1",
        "Wrong; no tagger right 1",
    ]
    merged = run("merge", corpus, "--rules", rules, "-o", "out.tg3").stderr
    assert re.findall(r"(?:wins|then changed) +(\d+)", merged) == ["1", "3", "3"]
    assert "1 by Tagger1, 3 by Tagger2. Corrections then changed 3 tokens." in page.inner_text("#outcomes")
    assert column(page, 6) == ["", "", "", "", "1"]
    assert page.locator("#list .badge.correction").count() == 3
    page.click("#list tbody tr >> nth=2")
    assert "(90 % of 20) in its text is how often it was right when it was learned" in page.inner_text(
        "#detail"
    )
    page.click("#kinds > summary")
    kinds = [" ".join(text.split()) for text in page.locator("#kinds details > summary").all_inner_texts()]
    assert kinds == ["XPOS: Vv for Aathe taggers agree on 1 2", "XPOS: Aa for Nn 1"]


def test_the_search_takes_whole_words_and_knows_every_word_that_a_rule_fired_on(report, write):
    rules = (
        "IF POS_1 = A THEN Tagger = Tagger1\nIF Next_Word = je THEN Tagger = Tagger1\nELSE Tagger = Tagger2\n"
    )
    text = "lep\tSl\tAgpmsn\tSl\non\tSl\tSa\tSl\nje\tSl\tSa\tSl\n" + "".join(
        f"w{n}\tSl\tSa\tSl\n" for n in range(200)
    )
    rules += "IF Word = zzz THEN Tag = Ncmsg\n"
    page = report(write("a.tg3", text), "--rules", write("a.rules", rules), "--tagset", TABLE)
    page.fill("#search", "je")
    assert page.locator("#list .badge:not(.harmful)").all_inner_texts() == [
        "only mentions “je”",
        "1× on “je”",
    ]
    for query, lines in {"genitive": ["4"], "adjective": ["1"], "w199": ["3"], "adj": []}.items():
        page.fill("#search", query)
        assert column(page, 1) == lines


def test_the_address_holds_what_is_shown(report, write):
    page = report(*JUDGED, "--rules", RULES)
    page.click("#list tbody tr >> nth=1")
    link = page.url
    page.fill("#search", "dual")
    page.click("[data-view=tree]")
    page.reload()
    assert page.input_value("#search") == "dual" and page.is_visible("#tree")
    assert page.inner_text("#detail h2").startswith("Line 29") and "rule=" not in page.url
    page.go_back()
    page.go_back()
    assert (page.url, page.input_value("#search")) == (link, "")
    assert page.inner_text("#detail h2") == "Line 17"
    page.goto(f"{link}&q=dual&filter=unused")
    assert page.inner_text("#list [aria-current] td") == "17"
    page.goto(f"{link.partition('#')[0]}#line-24")
    assert page.inner_text("#detail h2").startswith("Line 24")

    text = RULES.read_text("utf-8").replace("TAGSET tagset.tbl", "")
    for edited, shown in (
        (f"\n{text}", "Line 18"),
        (text.replace("POS_1 = A", "POS_1 = P"), "changed or removed"),
    ):
        report(*JUDGED, "--rules", write("b.rules", edited), "--tagset", TABLE).goto(link)
        assert shown in page.inner_text("#detail")


def test_a_tree_by_keyboard(report, write):
    tree = "POS_1 = S => Tagger2 (0.9)\n\tCase_1 = accusative => Tagger1 (0.9)\nPOS_1 = V => Tagger1 (0.9)\n"
    page = report(write("a.tg3", "v\tSl\tSa\tSl\n"), "--rules", write("a.txt", tree), "--tagset", TABLE)
    assert page.inner_text("#unused") == "1 unused rule"
    page.click("[data-view=tree]")
    page.focus("#tree summary")
    for key, line, visible in [
        ("Left", 2, 2),
        ("Down", 3, 2),
        ("Up", 1, 2),
        ("Right", 1, 3),
        ("Right", 2, 3),
    ]:
        page.keyboard.press(f"Arrow{key}")
        assert page.inner_text("#detail h2").startswith(f"Line {line}")
        assert page.locator("#tree .node:visible").count() == visible
    page.keyboard.press("Tab")
    assert page.evaluate("document.activeElement.id") == "detail"
    assert "Preposition Case=locative" in page.inner_text("#detail")


def test_a_phone_shows_every_column(report):
    page = report(*JUDGED, "--rules", RULES)
    page.set_viewport_size({"width": 390, "height": 800})
    for box in ("html", "#scroller"):
        assert page.eval_on_selector(box, "(box) => box.scrollWidth <= box.clientWidth")


def test_the_page_holds_no_local_path(run, write, tmp_path):
    text = PAIR[1].read_text("utf-8").replace('<w lemma="juha" msd="Ncfsa">juho</w>', "")
    inputs = write("one/a.xml", PAIR[0].read_bytes()), write("two/a.xml", text)
    page = run("report", *inputs, *JUDGED[2:], "--rules", RULES).stdout
    assert "two/a.xml" in page
    assert tmp_path.name not in page and str(EXAMPLE) not in page


def test_a_link_by_name_survives_edits_and_a_move_to_another_file(report, write):
    rule, otherwise = "RULE glagol-č\nIF POS_1 = V THEN Tagger = Tagger1\n", "ELSE Tagger = Tagger2\n"
    page = report(*JUDGED, "--rules", write("my.rules", rule + otherwise))
    page.click("#list tbody tr >> text=glagol-č")
    link = page.url
    write("verbs.rules", "\n\n" + rule.replace("= V", "IN {V, A}"))
    page = report(*JUDGED, "--rules", write("my.rules", f"INCLUDE verbs.rules\n{otherwise}"))
    assert column(page, 1) == ["verbs.rules:3", "2"]
    page.goto(link)
    page.reload()
    assert page.inner_text("#detail h2").startswith("glagol-č, line 3 of verbs.rules")
