"""The workbench in Chromium, as a user meets it."""

import http.client
import json
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect
from review_cases import EXAMPLE

from metatag import evaluate
from metatag.editors.workbench.turns import Superseded, Turns
from metatag.runtime.answers.questions import read_questions

PAIR = ["tagger1.xml", "tagger2.xml"]
JUDGED = [*PAIR, "--gold", "gold.xml"]
HARMFUL = "Agree_POS = no\nTHEN Tagger = Tagger1"

expect.set_options(timeout=60_000)


class Server:
    def __init__(self, folder, arguments):
        command = [Path(sys.executable).with_name("metatag"), "workbench", *arguments, "--no-browser"]
        self.process = subprocess.Popen(
            command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        )
        self.address = self.process.stdout.readline().strip()
        assert self.address.startswith("http://127.0.0.1:"), self.process.stderr.read()

    def stop(self):
        if self.process.returncode is None:
            self.process.send_signal(signal.SIGINT)
            assert "Traceback" not in self.process.communicate()[1]


@pytest.fixture
def serve(tmp_path):
    """Start the workbench in a copy of the example."""
    shutil.copytree(EXAMPLE, tmp_path, dirs_exist_ok=True)
    servers = []

    def serve(*arguments, rules="slovene.rules"):
        servers.append(Server(tmp_path, [*arguments, "--rules", rules]))
        return servers[-1]

    yield serve
    for server in servers:
        server.stop()


@pytest.fixture
def visit(browser):
    """Open a tab. The test fails if a page has an error, or asks another machine for anything."""
    context, problems = browser.new_context(viewport={"width": 1400, "height": 1100}), []
    context.set_default_timeout(60_000)
    context.on("weberror", lambda error: problems.append(error.error))
    context.on("request", lambda each: "://127.0.0.1:" in each.url or problems.append(each.url))

    def visit(server):
        page = context.new_page()
        page.goto(server.address)
        page.wait_for_selector(".cm-content")
        return page

    yield visit
    context.close()
    assert not problems


def text_of(page):
    return page.evaluate("import('./page.js').then(({shared}) => shared.editor.text)")


def append(page, text):
    page.click(".cm-content")
    page.keyboard.press("Control+End")
    page.keyboard.insert_text(text)


def mend_the_harmful_rule(page):
    page.click(".cm-line:has-text('Agree_POS')")
    for key in ("ArrowDown", "End", "Backspace", "2"):
        page.keyboard.press(key)


def test_figures_follow_an_edit_and_stay_through_an_error(serve, visit, tmp_path):
    page = visit(serve(*JUDGED))
    expect(page.locator(".beside")).to_have_text(["7×+7", "3×+3", "4×−2", "0×±0", "12×"])
    expect(page.locator(".cm-line .is-keyword").first).to_have_text("TAGSET")
    mend_the_harmful_rule(page)
    expect(page.locator("#accuracy .card").first).to_contain_text("XPOS 95.83 % +2Held back 100.00 % +1")
    expect(page.locator("#changes tr").nth(1).locator("td")).to_have_text(["XPOS", "3", "1", "+2", "+1"])
    expect(page.locator("#changes .sentence").first).to_have_text("Gori na hribu gori ogenj .")
    expect(page.locator("#rule")).to_contain_text("Take tagger 2’s tag where")

    append(page, "IF Case = genetive AND Word = zzz THEN Ca")
    expect(page.locator("#accuracy")).to_have_attribute(
        "data-stale", "Stale: these are the last figures before the error"
    )
    expect(page.locator("#accuracy strong").first).to_have_text("95.83 %")
    page.keyboard.press("s")
    page.click(".cm-tooltip-autocomplete >> text=Case")
    page.keyboard.insert_text(" = dative")
    expect(page.locator(".cm-error")).to_have_text("genetive")
    page.click("text=Change to genitive")
    expect(page.locator("#accuracy")).to_have_attribute("data-stale", "")
    page.hover(".cm-line:has-text('zzz') .is-variable")
    expect(page.locator(".hint")).to_contain_text("the chosen case for this token is genitive")

    page.keyboard.press("Control+s")
    expect(page.locator("#changes")).to_contain_text("Edit a rule")
    saved = tmp_path / "slovene.rules"
    assert saved.read_text("utf-8").endswith("IF Case = genitive AND Word = zzz THEN Case = dative")
    score = evaluate([tmp_path / name for name in PAIR], saved, gold=tmp_path / "gold.xml")
    expect(page.locator("#accuracy strong")).to_have_text(
        [f"{100 * each.merged.score:.2f} %" for each in score.layers.values()]
    )


def test_weights_and_several_layers_show_their_gains(serve, visit, write):
    rules = """TAGSET "tagset.tbl"
IF Prev_POS_1 = S THEN XPOS = Tagger1, Lemma = Tagger1
IF Tag = @Tag_1 THEN Score += 1
ELSE Tagger = Tagger2"""
    page = visit(serve(*JUDGED, rules=write("w.rules", rules).name))
    expect(page.locator(".beside b")).to_have_count(2)
    page.click(".cm-line:has-text('Score')")
    expect(page.locator("#rule")).to_contain_text("Compared with the file without it")


def test_finding_errors_with_back_and_reload(serve, visit, run):
    page = visit(serve(*JUDGED))
    page.click("nav >> text=Find")
    expect(page.locator(".bar:has-text('nominative for accusative')")).to_contain_text(
        "the taggers agree on 1"
    )
    page.click(".bar:has-text('accusative for nominative')")
    expect(page.locator("#found mark")).to_have_text(["Dež", "mokre"])
    page.click("#found .word:has-text('noč')")
    page.reload()
    expect(page.locator("#token")).to_contain_text("How token 91 was decided")
    page.click("#token .word:has-text('Dež')")
    expect(page.locator("#token pre")).to_contain_text("Tagger2 gives the tag, by slovene.rules:31")
    for _ in range(3):
        page.go_back()
    expect(page.locator("#found h2")).to_have_text("What is still wrong")
    expect(page.locator("#token")).to_be_hidden()

    where = "POS = N AND Case_1 != @Case_2"
    count = run("search", *JUDGED, "--rules", "slovene.rules", "--where", where, "--count").stdout.strip()
    page.fill("[name=where]", where)
    page.fill("[name=by]", "Prev_POS")
    page.keyboard.press("Enter")
    expect(page.locator("#found h2")).to_contain_text(f"{count} tokens in")
    page.click(".bar:has-text('A')")
    expect(page.locator("#found h2")).to_contain_text("with Prev_POS A")
    page.fill("[name=where]", "Case = genetive")
    page.press("[name=where]", "Enter")
    expect(page.locator("#found")).to_contain_text('did you mean "genitive"?')


def test_from_an_error_to_a_rule_and_its_example(serve, visit, run):
    page = visit(serve(*JUDGED))
    page.click("nav >> text=Find")
    page.click(".bar:has-text('accusative for nominative')")
    page.click("text=Suggest rules")
    first = page.locator(".suggestion").first
    rule, net = first.locator("pre").inner_text(), first.locator("b").first.inner_text()
    first.get_by_text("Insert").click()
    assert text_of(page).endswith(f"\n\n# Case: accusative for nominative\n{rule}\n") and int(net) > 0
    expect(page.locator("#accuracy .card b").first).to_have_text(net)

    page.click("#changes mark")
    page.click("#token button:text-matches('^Example') >> nth=-1")
    expect(page.locator(".cm-content")).to_contain_text("EXAMPLE {")
    assert "\nEXAMPLE {" in text_of(page).partition(rule)[2]
    page.click("#save")
    expect(page.locator("#state")).to_have_text("Saved")
    assert "1 example" in "".join(vars(run("test", "slovene.rules"))[name] for name in ("stdout", "stderr"))
    append(page, "\nIF POS IN {N, A} THEN Tag = Sl")
    expect(page.locator("#problems")).to_contain_text("the example fails")


def test_answering_and_learning_again(serve, visit, tmp_path):
    def answers():
        return [each.answer for each in read_questions(tmp_path / "a.tsv") if each.answer]

    page = visit(serve(*PAIR, "--answers", "a.tsv"))
    page.click("nav >> text=Answer")
    expect(page.locator("#progress")).to_contain_text("Question 1 of")
    expect(page.locator(".option small").first).to_contain_text("Case=")
    second = page.locator(".option code").nth(1).inner_text()
    for key, number in (("ArrowRight", 2), ("Enter", 2), ("ArrowLeft", 1)):
        page.keyboard.press(key)
        expect(page.locator("#progress")).to_contain_text(f"Question {number} of")
    assert answers() == []
    page.keyboard.press("2")
    expect(page.locator("#progress")).to_contain_text("Question 2 of")
    assert answers() == [second]
    expect(page.locator("#accuracy .card")).to_have_count(1)
    page.keyboard.press("u")
    expect(page.locator("#progress")).to_contain_text("Question 1 of")
    assert answers() == []

    assert page.locator("#values option[value=Ncmsn]").get_attribute("label").startswith("Noun")
    page.keyboard.type("tNcmsx\n")
    expect(page.locator("#refusal")).to_contain_text("did you mean")
    page.fill("#other", "Ncmsn")
    page.keyboard.press("Enter")
    for number in range(2, 12):
        expect(page.locator("#progress")).to_contain_text(f"Question {number} of")
        page.keyboard.press("1")
    expect(page.locator("#progress")).to_contain_text("Question 12 of")
    page.reload()
    expect(page.locator("#question")).to_contain_text("11 answered and saved")
    assert answers()[0] == "Ncmsn"

    before = text_of(page)
    for _ in range(2):
        page.click("nav >> text=Answer")
        page.click("text=Learn again")
        expect(page.locator("#learning")).to_contain_text("They keep 5 rules of yours")
        assert text_of(page) == before
        page.click("text=Take them")
        before = text_of(page)
        assert HARMFUL in before and before.count("# Learned by metatag") == 1
        expect(page.locator("#changes")).not_to_contain_text("Edit a rule")
    assert (tmp_path / "slovene.rules").read_bytes() == (EXAMPLE / "slovene.rules").read_bytes()


def test_a_file_changed_elsewhere_is_never_overwritten_unasked(serve, visit, tmp_path):
    path = tmp_path / "slovene.rules"
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    server = serve(*JUDGED)
    one, other = visit(server), visit(server)
    append(other, "# other\n")
    append(one, "# one\n")
    one.click("#save")
    expect(one.locator("#state")).to_have_text("Saved")
    other.click("#save")
    expect(other.locator("#alerts")).to_contain_text("was changed outside this tab")
    other.reload()
    expect(other.locator("#alerts")).to_contain_text("was changed outside this tab")
    assert path.read_bytes().endswith(b"Tagger2\r\n# one\r\n") and path.read_bytes().startswith(
        b"\xef\xbb\xbf"
    )
    other.click("text=Overwrite it with mine")
    expect(one.locator(".cm-content")).to_contain_text("# other")
    assert path.read_bytes().endswith(b"Tagger2\r\n# other\r\n")


def test_unsaved_text_outlasts_a_reload_and_the_server(serve, visit):
    server = serve(*JUDGED)
    page = visit(server)
    mend_the_harmful_rule(page)
    page.reload()
    expect(page.locator("#accuracy strong").first).to_have_text("95.83 %")
    server.stop()
    append(page, "# typed meanwhile")
    expect(page.locator("#alerts")).to_contain_text("The workbench has stopped")
    expect(page.locator("body")).to_contain_class("stale")
    again = serve(*JUDGED)
    expect(page.locator("#alerts")).to_contain_text("Open the new address")
    page.close()
    page = visit(again)
    assert text_of(page).endswith("# typed meanwhile") and HARMFUL not in text_of(page)
    page.click("text=Go back to the file")
    assert HARMFUL in text_of(page)


def test_a_tree_without_gold_on_a_phone(serve, visit):
    page = visit(serve(*PAIR, "--tagset", "tagset.tbl", rules="decision-tree.txt"))
    page.set_viewport_size({"width": 390, "height": 800})
    expect(page.locator(".beside")).to_have_count(5)
    expect(page.locator("#rule")).to_contain_text("With the nodes below it, it fires")
    append(page, "POS_1 = N => Tagger1 (0.9)")
    expect(page.locator("#changes h3")).to_contain_text("Changed")
    page.click("nav >> text=Find")
    expect(page.locator("#found h2")).to_have_text("Where the taggers differ")
    page.click(".bar")
    page.click("#found mark")
    expect(page.locator("#token pre")).to_contain_text("decision-tree.txt")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_an_empty_file_and_text_that_looks_like_markup(serve, visit, write):
    markup = "</script><img/src=x><u>&amp;"
    write("<u>.tg3", f"{markup}\t<u>\t<b>\t__proto__\n")
    page = visit(serve("<u>.tg3", rules=write("<u>.rules", "").name))
    expect(page.locator("#problems")).to_contain_text("the file holds no rules")
    append(page, "ELSE Tagger = Tagger2")
    expect(page.locator("#changes mark")).to_have_text(markup)
    page.click("nav >> text=Find")
    page.click("text=__proto__ for <u>")
    page.click("#found mark")
    expect(page.locator("#token mark")).to_have_text(markup)
    assert not page.locator("img[src], u").count()


def test_only_its_own_page_is_answered(serve, tmp_path):
    address = urlsplit(serve(*JUDGED).address)

    def status(path, body=None, **headers):
        connection = http.client.HTTPConnection(address.netloc)
        connection.request("POST" if body else "GET", path, body, headers)
        return connection.getresponse().status

    save, body = f"{address.path}api/save", json.dumps({"text": "", "version": "stale"})
    assert status(address.path) == status(save, body, Origin=f"http://{address.netloc}") == 200
    assert status("/") == status("/api/save", body) == status(f"{address.path[:-2]}/") == 403
    assert status(address.path, Host="example.org") == status(save, body, Origin="http://example.org") == 403
    assert status(f"{address.path}../server.py") == status(f"{address.path}report/../page.py") == 404
    assert status(save, '{"path": "gold.xml"}') == status(f"{address.path}api/open", "{}") == 400
    assert (tmp_path / "slovene.rules").read_bytes() == (EXAMPLE / "slovene.rules").read_bytes()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([*PAIR, "--rules", "none.rules"], "there is no such file"),
        (["none.xml", "tagger2.xml", "--rules", "slovene.rules"], "none.xml"),
        ([*PAIR, "--rules", "slovene.rules", "--answers", "tagger1.xml"], "would replace an input"),
    ],
)
def test_bad_arguments_are_refused_at_once(serve, run, arguments, message):
    assert message in run("workbench", *arguments, "--no-browser", status=1, timeout=60).stderr


def test_a_newer_edit_stops_the_work_on_an_older_one():
    turns, done = Turns(), []

    def edit():
        with turns.take("tab", is_edit=True):
            done.append("newer")

    newer = threading.Thread(target=edit)
    with pytest.raises(Superseded), turns.take("tab", is_slow=True) as pause:
        newer.start()
        while not done:
            pause()
    newer.join()
    assert done == ["newer"]
