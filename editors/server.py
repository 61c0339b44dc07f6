"""The language server's side of the protocol. What to say comes from the checks and from `advice`."""

import asyncio
import re
from functools import cached_property
from importlib.metadata import version
from typing import BinaryIO

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from ..compiler.checks.check import Checked, check_source
from ..grammar.diagnostics import Diagnostic, RuleError
from ..grammar.formatter import format_source
from ..grammar.nodes import Span
from ..runtime.tags.tagset import TagTable
from .advice import completions, hover, in_open_file

#: Seconds without a keystroke before a file is checked again, and how many more for each character. A
#: learned model takes a second to check, during which the server answers nothing.
PAUSE, PAUSE_PER_CHARACTER = 0.15, 5e-7
_KINDS = {
    "keyword": types.CompletionItemKind.Keyword,
    "feature": types.CompletionItemKind.Field,
    "set": types.CompletionItemKind.Enum,
    "value": types.CompletionItemKind.Value,
}


class _Page:
    """One state of an open file. The protocol counts places from 0, by default in UTF-16 units."""

    def __init__(self, server: LanguageServer, uri: str, table: TagTable | None) -> None:
        document = server.workspace.get_text_document(uri)
        self.source = document.source
        self._path, self._table = document.path, table
        # pygls would also end a line at characters such as U+2028, which editors do not.
        self._lines = re.split(r"\r\n?|\n", self.source)
        self._codec = document.position_codec

    @cached_property
    def checked(self) -> Checked:
        return check_source(self.source, self._path, self._table)

    @property
    def lines(self) -> list[str]:
        return [self._lines[0].removeprefix("\ufeff"), *self._lines[1:]]

    def range(self, span: Span) -> types.Range:
        return types.Range(self._position(*span[:2]), self._position(*span[2:]))

    def _position(self, line: int, column: int) -> types.Position:
        column += line == 1 and self.source.startswith("\ufeff")
        return self._codec.position_to_client_units(self._lines, types.Position(line - 1, column - 1))

    def place(self, position: types.Position) -> tuple[int, int]:
        found = self._codec.position_from_client_units(self._lines, position)
        marked = found.line == 0 and found.character > 0 and self.source.startswith("\ufeff")
        return found.line + 1, found.character + 1 - marked

    def whole(self) -> types.Range:
        return types.Range(types.Position(0, 0), types.Position(len(self._lines), 0))

    def diagnostic(self, found: Diagnostic) -> types.Diagnostic:
        severity = types.DiagnosticSeverity[found.severity.title()]
        found = in_open_file(self.checked, found)
        message = f"{found.message}\n{found.hint}".strip()
        return types.Diagnostic(self.range(found.span), message, severity, found.code, source="metatag")


def serve(output: BinaryIO, table: TagTable | None = None) -> int:
    """Serve until the editor leaves. The protocol wants the status 1 unless it sent `shutdown` first."""
    server = _make_server(table)
    status = 1

    @server.feature(types.SHUTDOWN)
    def shut_down(params: None) -> None:
        nonlocal status
        status = 0

    server.start_io(stdout=output)
    return status


def _make_server(table: TagTable | None) -> LanguageServer:
    """A server that checks files with the table if one is given, and else with their own."""
    server = LanguageServer("metatag", version("metatag"), types.TextDocumentSyncKind.Full)
    pages: dict[str, _Page] = {}
    #: The state whose diagnostics the editor shows.
    published: dict[str, _Page] = {}

    def page_of(uri: str) -> _Page:
        if uri not in pages:
            pages[uri] = _Page(server, uri, table)
        return pages[uri]

    def publish(uri: str, found: list[types.Diagnostic]) -> None:
        server.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, found))

    def check(uri: str) -> None:
        page = published[uri] = page_of(uri)
        publish(uri, [page.diagnostic(found) for found in page.checked.diagnostics])

    @server.feature(types.TEXT_DOCUMENT_DID_OPEN)
    @server.feature(types.TEXT_DOCUMENT_DID_SAVE)
    def opened(params: types.DidOpenTextDocumentParams | types.DidSaveTextDocumentParams) -> None:
        # The tag table or an included file may have changed, even if the text has not.
        pages.pop(params.text_document.uri, None)
        check(params.text_document.uri)

    @server.feature(types.TEXT_DOCUMENT_DID_CHANGE)
    def changed(params: types.DidChangeTextDocumentParams) -> None:
        uri = params.text_document.uri
        pages.pop(uri, None)

        def check_if_unchanged() -> None:
            if server.workspace.get_text_document(uri).version == params.text_document.version:
                check(uri)

        pause = PAUSE + PAUSE_PER_CHARACTER * len(server.workspace.get_text_document(uri).source)
        asyncio.get_running_loop().call_later(pause, check_if_unchanged)

    @server.feature(types.TEXT_DOCUMENT_DID_CLOSE)
    def closed(params: types.DidCloseTextDocumentParams) -> None:
        pages.pop(params.text_document.uri, None)
        published.pop(params.text_document.uri, None)
        publish(params.text_document.uri, [])

    @server.feature(
        types.TEXT_DOCUMENT_COMPLETION, types.CompletionOptions(trigger_characters=["@", "{", "[", " "])
    )
    def complete(params: types.CompletionParams) -> list[types.CompletionItem]:
        page = page_of(params.text_document.uri)
        known = published.get(params.text_document.uri, page).checked
        span, offers = completions(known, page.lines, *page.place(params.position))
        typed = page.range(span)
        return [
            types.CompletionItem(
                text,
                kind=_KINDS[kind],
                detail=detail or None,
                sort_text=f"{rank:05}",
                text_edit=types.TextEdit(typed, text),
            )
            for rank, (text, kind, detail) in enumerate(offers)
        ]

    @server.feature(types.TEXT_DOCUMENT_HOVER)
    def describe(params: types.HoverParams) -> types.Hover | None:
        page = page_of(params.text_document.uri)
        if found := hover(page.checked, *page.place(params.position)):
            return types.Hover(
                types.MarkupContent(types.MarkupKind.PlainText, found.text), page.range(found.span)
            )
        return None

    @server.feature(types.TEXT_DOCUMENT_FORMATTING)
    def reformat(params: types.DocumentFormattingParams) -> list[types.TextEdit]:
        page = page_of(params.text_document.uri)
        try:
            text = format_source(page.source)
        except RuleError:
            return []
        return [] if text == page.source else [types.TextEdit(page.whole(), text)]

    @server.feature(types.TEXT_DOCUMENT_CODE_ACTION, types.CodeActionOptions([types.CodeActionKind.QuickFix]))
    def fixes(params: types.CodeActionParams) -> list[types.CodeAction]:
        uri = params.text_document.uri
        page = page_of(uri)
        # Editors ask at every keystroke, and again when the diagnostics come.
        if page is not published.get(uri):
            return []
        first, last = params.range.start.line + 1, params.range.end.line + 1
        return [
            types.CodeAction(
                f"{'Add' if found.span[:2] == found.span[2:] else 'Change to'} {found.fix.strip()}",
                types.CodeActionKind.QuickFix,
                [page.diagnostic(found)],
                edit=types.WorkspaceEdit({uri: [types.TextEdit(page.range(found.span), found.fix)]}),
            )
            for found in page.checked.diagnostics
            if found.fix is not None
            and not found.file
            and found.span.line <= last
            and first <= found.span.end_line
        ]

    return server
