"""Runs each request on a thread, and sends what it finds as lines of JSON. Hanging up cancels it."""

from __future__ import annotations

import asyncio
import json
import logging
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from contextvars import ContextVar
from threading import Thread

from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse
from starlette.types import Receive, Scope, Send

from nonet.deadline import Deadline, within
from nonet.errors import Cancelled, NonetError
from nonet.web.questions import Event, Question

Job = Callable[[Question], Iterator[Event]]

MAX_UPLOAD = 24 * 2**20
MAX_JOBS = 8
MAX_SECONDS = 300
_MAX_BODY = MAX_UPLOAD * 4 // 3 + 4096  # A file comes in base 64.
_SECONDS_IN_LINE = 3
_SECONDS_TO_UPLOAD = 30

_listener: ContextVar[Callable[[Event], None]] = ContextVar("listener")


class _Refused(Exception):
    """Its arguments are those of the response: a reason and a status."""


class Jobs:
    """The ASGI app behind `POST /api/{name}`."""

    def __init__(self, jobs: Mapping[str, Job]) -> None:
        self._jobs = jobs
        self._places = asyncio.Semaphore(MAX_JOBS)
        self._running: dict[Deadline, asyncio.Queue[bytes]] = {}

    def cancel_all(self) -> None:
        for deadline, lines in self._running.items():
            deadline.cancel()
            lines.put_nowait(b"")

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            job, body = await self._admitted(Request(scope, receive))
        except _Refused as refusal:
            await PlainTextResponse(*refusal.args)(scope, receive, send)
            return
        deadline, lines = Deadline(MAX_SECONDS), asyncio.Queue[bytes]()
        self._running[deadline] = lines
        # Nothing but the end of the connection is left to receive.
        hang_up = asyncio.ensure_future(receive())
        hang_up.add_done_callback(lambda _: lines.put_nowait(b""))
        try:
            self._start(job, body, deadline, lines)
            headers = [(b"content-type", b"application/x-ndjson")]
            await send({"type": "http.response.start", "status": 200, "headers": headers})
            while line := await lines.get():
                await send({"type": "http.response.body", "body": line, "more_body": True})
            await send({"type": "http.response.body"})
        finally:
            deadline.cancel()
            hang_up.cancel()
            del self._running[deadline]

    async def _admitted(self, request: Request) -> tuple[Job, bytes]:
        """The job and its question. It then holds one of the places, until its thread ends."""
        if (job := self._jobs.get(request.path_params["name"])) is None:
            raise _Refused("no such job", 404)
        # No form can send this type, and another site's script needs a permission that it never gets.
        if request.headers.get("content-type") != "application/json":
            raise _Refused("a question must be application/json", 415)
        try:
            await asyncio.wait_for(self._places.acquire(), _SECONDS_IN_LINE)
        except TimeoutError:
            raise _Refused(
                f"nonet is busy with {MAX_JOBS} other jobs; stop one, and try again", 503
            ) from None
        try:
            return job, await _body_of(request)
        except BaseException:
            self._places.release()
            raise

    def _start(self, job: Job, body: bytes, deadline: Deadline, lines: asyncio.Queue[bytes]) -> None:
        loop = asyncio.get_running_loop()

        def on_loop(action: Callable[..., object], *arguments: object) -> None:
            with suppress(RuntimeError):  # The server has stopped.
                loop.call_soon_threadsafe(action, *arguments)

        def tell(event: Event) -> None:
            on_loop(lines.put_nowait, json.dumps(event, separators=(",", ":")).encode() + b"\n")

        def work() -> None:
            try:
                _run(job, body, deadline, tell)
            finally:
                on_loop(lines.put_nowait, b"")
                on_loop(self._places.release)

        # A daemon, so that Ctrl-C waits for no job to notice that it is cancelled.
        Thread(target=work, daemon=True).start()


def pass_on_warning(message: Warning | str, *_: object) -> None:
    """A `warnings.showwarning` that tells the page whose job gave the warning."""
    if tell := _listener.get(None):
        tell({"warning": str(message)})


def in_page_terms(error: object) -> str:
    """A message of the library, with the page's controls in place of the command's flags."""
    text = re.sub(r"pass --applied-only.*", "see “Not applied”", str(error))
    text = re.sub(r"pass --(alphabet|box|layout|encoding)\b", r"under “Reading options” set \1", text)
    return re.sub(r"--(alphabet|box|layout|encoding)\b", r"\1", text)


async def _body_of(request: Request) -> bytes:
    body = bytearray()
    try:
        async with asyncio.timeout(_SECONDS_TO_UPLOAD):
            async for chunk in request.stream():
                body += chunk
                if len(body) > _MAX_BODY:
                    raise _Refused(f"that is over the page's limit of {MAX_UPLOAD >> 20} MB", 413)
    except (TimeoutError, ClientDisconnect):
        raise _Refused("the question did not arrive whole", 408) from None
    return bytes(body)


def _run(job: Job, body: bytes, deadline: Deadline, tell: Callable[[Event], None]) -> None:
    """The last event is `done` or `error`, so that the page can tell an answer from a broken connection."""

    def answer() -> None:
        for event in job(Question.parse(body, deadline)):
            tell(event)
            deadline.check()

    _listener.set(tell)
    try:
        within(deadline, answer)
        tell({"done": True})
    except Cancelled:
        pass
    except NonetError as error:
        tell({"error": in_page_terms(error)})
    except Exception as error:
        logging.getLogger("nonet.web").exception("a job failed")
        tell({"error": f"nonet failed with a {type(error).__name__}; its terminal has the details"})
