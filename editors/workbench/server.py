"""The server. It listens on loopback, under a random key, and answers only the page that it serves."""

import inspect
import json
import os
import secrets
import socket
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from threading import Thread

import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ... import Error
from ...grammar.diagnostics import RuleError
from ...review.report.page import TEMPLATES
from ...runtime.errors import InputError
from . import answering, editing, finding, proposing
from .listing import Json
from .session import Session
from .turns import Superseded

HOST = "127.0.0.1"
_REQUESTS: dict[str, Callable[..., Json]] = {
    function.__name__: function
    for function in (
        *(editing.start, editing.saved, editing.save, editing.check, editing.complete, editing.hover),
        *(editing.figures, editing.rules, editing.gains, editing.rule),
        *(finding.kinds, finding.kind, finding.features, finding.search, finding.explain),
        *(proposing.suggest, proposing.example, proposing.relearn),
        *(answering.questions, answering.answer),
    )
}
#: CodeMirror writes its own style sheets. Nothing else may be inline, and nothing may come from elsewhere.
_POLICY = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; frame-ancestors 'none'"
_HEADERS = [
    (b"content-security-policy", _POLICY.encode()),
    (b"referrer-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"no-store"),
]
_PORTS = range(20_000, 30_000)


class _Guard:
    """Turns away other sites, whether by their own name or by one that they point at this machine."""

    def __init__(self, app: ASGIApp, port: int, key: str) -> None:
        self._app, self._key = app, key
        self._hosts = {f"{HOST}:{port}", f"localhost:{port}"}

    def _refusal(self, scope: Scope) -> str:
        headers = Headers(scope=scope)
        own = f"http://{headers.get('host')}"
        if headers.get("host") not in self._hosts or headers.get("origin", own) != own:
            return "The workbench answers only its own page."
        key = scope["path"].removeprefix("/").partition("/")[0]
        if not secrets.compare_digest(key.encode(errors="replace"), self._key.encode()):
            return "Open the address that `metatag workbench` printed. It is new at each start."
        return ""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        refusal = self._refusal(scope)
        app = PlainTextResponse(refusal, 403) if refusal else self._app
        await app(scope, receive, send_with_headers)


def _answer(session: Session, name: str, body: bytes) -> tuple[int, Json]:
    try:
        arguments = inspect.signature(_REQUESTS[name]).bind(session, **json.loads(body))
    except (KeyError, TypeError, ValueError):
        return 400, {"error": "the workbench has no such request"}
    try:
        return 200, _REQUESTS[name](*arguments.args, **arguments.kwargs)
    except Superseded:
        return 200, {"isSuperseded": True}
    except RuleError as error:
        first = error.diagnostics[0]
        return 200, {"error": f"{first.message}; {first.hint}".strip("; "), "line": first.span.line}
    except (Error, OSError) as error:
        return 200, {"error": str(error)}


def _app(session: Session, key: str) -> Starlette:
    async def answer(request: Request) -> Response:
        name, body = request.path_params["name"], await request.body()
        status, data = await run_in_threadpool(_answer, session, name, body)
        return Response(json.dumps(data), status, media_type="application/json")

    # Only NiceGUI's files are used, so it is not imported, which would take a second.
    nicegui = find_spec("nicegui")
    assert nicegui and nicegui.origin
    routes = [
        Route("/api/{name}", answer, methods=["POST"]),
        Mount("/codemirror", StaticFiles(directory=Path(nicegui.origin).parent / "elements/codemirror/dist")),
        Mount("/report", StaticFiles(directory=TEMPLATES)),
        Mount("/", StaticFiles(directory=Path(__file__).parent / "static", html=True)),
    ]
    return Starlette(routes=[Mount(f"/{key}", routes=routes)])


def _listen(path: str, port: int | None) -> socket.socket:
    """A browser keeps unsaved text by port, so one rule file gets the same port each time, if it is free."""
    if port is None:
        with suppress(OSError):
            return socket.create_server((HOST, _PORTS[int(editing.file_id(path), 16) % len(_PORTS)]))
    try:
        return socket.create_server((HOST, port or 0))
    except (OSError, OverflowError) as error:
        cause = os.strerror(error.errno or 0) if isinstance(error, OSError) else "there is no such port"
        raise InputError(f"cannot listen on port {port}: {cause}") from None


def serve(session: Session, port: int | None, browser: bool, announce: Callable[[str], object]) -> None:
    """Serve until Ctrl-C. `announce` is given the address."""
    key = secrets.token_urlsafe(18)
    with _listen(session.file.path, port) as listener:
        # Without this, each answer waits 40 ms between its headers and its body.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        port = listener.getsockname()[1]
        app = _Guard(_app(session, key), port, key)
        config = uvicorn.Config(app, ws="none", lifespan="off", log_level="warning", proxy_headers=False)
        address = f"http://{HOST}:{port}/{key}/"
        announce(address)
        if browser:
            Thread(target=webbrowser.open, args=[address], daemon=True).start()
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
