"""The language server, through a real client over standard input and output."""

import asyncio
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from lsprotocol import types
from pygls.lsp.client import LanguageClient
from rule_cases import TABLE

from metatag.compiler.checks.check import check_source
from metatag.editors.advice import completions, hover
from metatag.runtime.tags.tagset import read_table

HEAD = 'TAGSET "tagset.tbl"\nSET Nominal = {N, A}\n'
# The emoji is two UTF-16 units, and U+2028 does not end a line.
TYPO = 'if Word = "😀\u2028" and Case_1 = genetive and POS_1 in Nominal then Tagger = Tagger1\n'
ELSE = "ELSE Tagger = Tagger2\n"


def apply(text, edit):
    lines = [line.encode("utf-16-le") for line in re.findall(r"[^\n]*\n?", text)]
    start, end = (
        sum(map(len, lines[: at.line])) + 2 * at.character for at in (edit.range.start, edit.range.end)
    )
    whole = b"".join(lines)
    return whole[:start].decode("utf-16-le") + edit.new_text + whole[end:].decode("utf-16-le")


async def edit_a_file(uri):
    client = LanguageClient("test", "1")
    published = asyncio.Queue()

    @client.feature(types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
    def receive(params):
        published.put_nowait(list(params.diagnostics))

    await client.start_io(str(Path(sys.executable).with_name("metatag")), "lsp")
    try:
        await client.initialize_async(types.InitializeParams(types.ClientCapabilities()))
        client.initialized(types.InitializedParams())
        await asyncio.wait_for(session(client, uri, published), 30)
    finally:
        await client.shutdown_async(None)
        client.exit(None)
        await client.stop()


async def session(client, uri, published):
    text, document = HEAD + TYPO + ELSE, types.TextDocumentIdentifier(uri)
    client.text_document_did_open(
        types.DidOpenTextDocumentParams(types.TextDocumentItem(uri, "metatag", 1, text))
    )
    [found] = await published.get()
    column = TYPO.index("genetive") + 1
    assert (found.code, found.severity) == ("E012", types.DiagnosticSeverity.Error)
    assert found.range == types.Range(types.Position(2, column), types.Position(2, column + 8))

    offers = await client.text_document_completion_async(types.CompletionParams(document, found.range.end))
    assert {"genitive", "dative"} <= {item.label for item in offers}
    assert "dual" not in {item.label for item in offers} and offers[0].text_edit.range == found.range

    shown = await client.text_document_hover_async(types.HoverParams(document, types.Position(2, column - 5)))
    assert "tagger 1’s case" in shown.contents.value and "locative" in shown.contents.value

    asked = types.CodeActionParams(document, found.range, types.CodeActionContext([found]))
    [fix] = await client.text_document_code_action_async(asked)
    text = apply(text, fix.edit.changes[uri][0])
    assert text == HEAD + TYPO.replace("genetive", "genitive") + ELSE

    async def change(version, text):
        whole = [types.TextDocumentContentChangeWholeDocument(text)]
        versioned = types.VersionedTextDocumentIdentifier(version=version, uri=uri)
        client.text_document_did_change(types.DidChangeTextDocumentParams(versioned, whole))
        return await published.get()

    assert await change(2, text) == []
    formatting = types.DocumentFormattingParams(document, types.FormattingOptions(4, True))
    [edit] = await client.text_document_formatting_async(formatting)
    assert apply(text, edit).endswith(f"   POS_1 IN Nominal\nTHEN Tagger = Tagger1\n\n{ELSE}")

    assert [each.code for each in await change(3, "IF Word =")] == ["E006"]
    assert not await client.text_document_formatting_async(formatting)
    client.text_document_did_save(types.DidSaveTextDocumentParams(document))
    assert [each.code for each in await published.get()] == ["E006"]
    [found] = await change(4, f'{ELSE}INCLUDE "part.rules"\n')
    assert (found.code, found.range.start.line) == ("E012", 1) and "part.rules:3: " in found.message
    client.text_document_did_close(types.DidCloseTextDocumentParams(document))
    assert await published.get() == []


def test_an_editing_session(write):
    table = write("my rules/tagset.tbl", TABLE.read_bytes())
    write("my rules/part.rules", "\n\nIF Shape = rond THEN Tag = X\n")
    asyncio.run(edit_a_file(table.with_name("a.rules").as_uri()))


def test_the_server_ends_quietly(run):
    messages = [
        {"id": 1, "method": "initialize", "params": {"capabilities": {}}},
        {"id": 2, "method": "shutdown"},
        {"method": "exit"},
    ]
    bodies = [json.dumps({"jsonrpc": "2.0", **message}) for message in messages]
    result = run("lsp", input="".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies))
    assert "capabilities" in result.stdout and not result.stderr


def at_cursor(text):
    before = text[: text.index("‸")].split("\n")
    return check_source(text.replace("‸", ""), table=read_table(TABLE)), len(before), len(before[-1]) + 1


def offers_at(text):
    file, line, column = at_cursor(text)
    return [offer.text for offer in completions(file, file.rules.source.split("\n"), line, column)[1]]


@pytest.mark.parametrize(
    ("text", "offered", "absent"),
    [
        ("‸", "IF", "Case_1"),
        ("IF Ca‸", "Case_1", "IF"),
        ("‸", "INCLUDE", "FROM"),
        ("SET A ‸", "FROM", "IF"),
        ("IF Listed_1 = ‸", "yes", "N"),
        ("ELSE Tagger = Tagger1\n‸", "COUNTEREXAMPLE", "Sl"),
        ("ELSE Tagger = Tagger1\nEXAMPLE {v(‸", "Sl", "IF"),
        ("ELSE Tagger = Tagger1\nEXAMPLE {v(Sl => Case=‸", "locative", "Sl"),
        ("IF POS_1 = N AND\n  # why\n  ‸", "Prev_Number_2", "N"),
        ("IF Case_1 ‸", "NOT IN", "dative"),
        ("IF Case_1 != ‸", "dative", "dual"),
        ("IF Number_1 NOT IN {dual,\n ‸", "plural", "dative"),
        ("IF Case_1 = @‸", "Prev_Case_1", "dative"),
        ("IF Case_1 = dative ‸", "THEN", "dative"),
        ("SET Nominal = {N}\nIF POS_1 IN ‸", "Nominal", "N"),
        ("IF Tag_1 = Nc‸", "Ncfdn", "N"),
        ("IF POS_1 = N THEN ‸", "Lemma", "Case_1"),
        ("IF POS_1 = N THEN Tagger = ‸", "Majority", "N"),
        ("POS_1 = N => Tagger1 (1)\n\tCase_1 = ‸", "dative", "N"),
        ("POS_1 = N => Tagger1 (1)\n\t‸", "Case_1", "IF"),
        ("POS_1 = N => ‸", "Tagger2", "Majority"),
        ("IF ‸", "Prev_Case", "Prev[V]_Case_2"),
        ("IF Prev[‸", "Prev[V]_Case_2", "Prev[V]_Case"),
        ("IF Tag = Sl THEN Score += 1\nIF Case = @‸", "Next[N]_Case_1", "dative"),
        ("IF Prev[V]_Number_2 = ‸", "dual", "dative"),
        ("IF Case = dative THEN ‸", "Score", "Prev_Case"),
        ("IF Case = dative THEN Score ‸", "+=", "IF"),
        ("IF Case = dative THEN Score+=-0.5\n‸", "SET", "THEN"),
        ("IF Word = a THEN Candidates += {Sl, ‸", "Ncfdn", "dative"),
        ("IF (Case_1 = dative OR NOT ‸", "Prev(", "THEN"),
        ("IF Prev(POS_1 = S ‸", "BARRIER", "THEN"),
        ("IF Prev(POS_1 = S)_Case_1 = ‸", "dative", "N"),
        ("IF Lower ‸", "MATCHES", "OR"),
        ("TAGGERS tnt, amebis\nIF ‸", "Case_amebis", "Case_3"),
        ("TAGGERS tnt, amebis\nIF Case_tnt = ‸", "dative", "tnt"),
        ("TAGGERS tnt, amebis\nELSE UPOS = ‸", "amebis", "dative"),
        ("TAGGERS tnt, amebis\nELSE UPOS = Vote {tnt: 1, ‸", "amebis", "AUX"),
        ("IF POS = N THEN UPOS = ‸", "AUX", "dative"),
        ("IF POS = N THEN UPOS = AUX, REMOVE ‸", "Case", "Lemma"),
        ("IF Word a THEN\nIF Case_1 = da‸", "dative", "THEN"),
        ("IF Case_1 IN {dative} AND Number_1 = ‸", "dual", "dative"),
        ("IF Case_1 IN {dative} ‸", "THEN", "IF"),
        ("IF Case_1 = dative AN‸", "AND", "dative"),
        ("IF Case_1 = dative AND‸", "AND", "Case_1"),
        ("IF Case_1 = @Pre‸", "Prev_Case_1", "dative"),
        ("ELSE Tagger = Tagger1\nIF‸", "IF", "Case_1"),
        ("POS_1 = N => Tagger1 (1)\nCase_1 = da‸", "dative", "Tagger1"),
        ("POS_1 = N => Tagger2‸", "Tagger1", "N"),
    ],
)
def test_completion(text, offered, absent):
    labels = offers_at(text)
    assert offered in labels and absent not in labels


def test_a_comment_gets_no_completion():
    assert offers_at("IF Case_1 = # and ‸") == []


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("Tag_1 = Nc‸fdn", "Number=dual"),
        ("POS_1 IN Nom‸inal", "{N, A}"),
        ("Case_1 = @Pr‸ev_Case_1", "previous token"),
    ],
)
def test_hover(condition, words):
    assert words in hover(*at_cursor(f"{HEAD}IF {condition} THEN Tagger = Tagger1")).text


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ("IF Ca‸se = dative THEN Score += 1", "the candidate case"),
        ("IF Ca‸se = dative THEN Case = locative", "the chosen case"),
        ("IF Case = dative THEN Case = loc‸ative", "Afterwards"),
        ("IF Case = @Prev[V]‸_Case_2 THEN Score += 1", "the nearest verb before this token"),
        (
            "IF Clause[N+Case:dative]‸_Lower_2 = a THEN Score += 1",
            "nearest noun with dative case in the clause",
        ),
        ("IF Word = a OR Pr‸ev(POS = S BARRIER POS != A) THEN Case = dative", "with none on the way where"),
        ("IF Prev(Ca‸se = dative) THEN Case = dative", "the chosen case"),
        ('IF Next4_Lower MATCHES "a‸$" THEN Case = dative', "lower-case form of the token four ahead"),
        ("TAGGERS tnt, b\nIF Head_XP‸OS_tnt = Sl THEN UPOS = b", "tnt’s XPOS for the head of this token"),
        ("ELSE Candidates += {Sl, Nc‸fdn}", "Number=dual"),
    ],
)
def test_hover_in_later_rules(rule, words):
    assert words in hover(*at_cursor(rule)).text


@pytest.mark.parametrize("condition", ["Non‸sense = a", "Wo‸rd IN Missing", "Wo‸rd = @Nonsense"])
def test_hover_has_nothing_to_say_of_a_mistake(condition):
    assert hover(*at_cursor(f"IF {condition} THEN Tagger = Tagger1")) is None


@pytest.mark.parametrize(("methods", "status"), [(["shutdown", "exit"], 0), (["exit"], 1)])
def test_exit_without_shutdown_is_a_failure(run, methods, status):
    messages = [{"id": 0, "method": "initialize", "params": {"capabilities": {}}}]
    messages += [{"method": name} | ({"id": 1} if name == "shutdown" else {}) for name in methods]
    bodies = [json.dumps({"jsonrpc": "2.0", **message}) for message in messages]
    run("lsp", input="".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies), status=status)


def test_without_pygls_the_command_says_what_to_install():
    code = (
        "import sys; sys.modules['pygls'] = None; from metatag.cli.main import main; sys.exit(main(['lsp']))"
    )
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.returncode == 1 and result.stderr.startswith("error: the language server needs pygls")


@pytest.mark.parametrize(
    ("line", "piece", "scope"),
    [
        ('if Word = "#" # why', "if", "keyword.control"),
        ('if Word = "#" # why', '"#"', "string.quoted"),
        ('if Word = "#" # why', "# why", "comment.line"),
        ("IF Case_1 = @Prev_Case_1", "@Prev_Case_1", "variable.other"),
        ("IF Tag_1 = IN THEN Tagger = Tagger1", "Tagger1", "constant.language"),
        ('\tPOS_1 = " => Tagger2 (0.798)', "(0.798)", "constant.numeric"),
        ("IF Case = @Prev[V]_Case_2 THEN Score += -0.5", "-0.5", "constant.numeric"),
        ('IF (a = b OR Lower MATCHES "\\w#") THEN', '"\\w#"', "string.regexp"),
        ("IF Prev(a = b BARRIER c = d)_Case = 0 THEN", "BARRIER", "keyword.control"),
        ("IF Prev(a = b BARRIER c = d)_Case = 0 THEN", "Prev", "support.function"),
        ("RULE in-case IF", "in-case", "entity.name"),
        ('EXAMPLE {if(X => Y) "}"} ELSE', "if", "plain"),
        ('EXAMPLE {if(X => Y) "}"} ELSE', "=>", "keyword.operator"),
        ('EXAMPLE {if(X => Y) "}"} ELSE', "ELSE", "keyword.control"),
        ('SET A FROM "a.txt"', "FROM", "keyword.control"),
        ("ELSE UPOS = Vote {a: 2.5}", "2.5", "constant.numeric"),
        ("IF Prev[V]_Case_2 = 0 THEN Score += -0.5", "Prev[V]_Case_2", "variable.other"),
    ],
)
def test_the_textmate_grammar(line, piece, scope):
    path = Path(__file__).parents[2] / "editors/vscode/metatag.tmLanguage.json"
    patterns = json.loads(path.read_text())["patterns"]
    scopes, at, active = {}, 0, patterns
    while matches := [
        (found, each)
        for each in active
        if (found := re.compile(each.get("match") or each["begin"]).search(line, at))
    ]:
        found, pattern = min(matches, key=lambda match: match[0].start())
        for group, named in (pattern.get("captures") or pattern.get("beginCaptures", {"0": pattern})).items():
            scopes[found[int(group)]] = named["name"]
        if "begin" in pattern:
            active = [*pattern["patterns"], {"match": pattern["end"], "name": "end"}]
        elif pattern.get("name") == "end":
            active = patterns
        at = found.end()
    assert scopes.get(piece, "plain").startswith(scope)
