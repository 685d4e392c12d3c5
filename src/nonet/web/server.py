"""The routes, and the server that runs until Ctrl-C."""

from __future__ import annotations

import socket
import warnings
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from pathlib import Path

import uvicorn
from starlette.applications import Starlette
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from nonet.errors import NonetWarning
from nonet.web.guards import Guarded
from nonet.web.jobs import Job, Jobs, pass_on_warning
from nonet.web.questions import Event, Question

JOBS = {
    "opening": ("read", "generate", "blank", "choices"),
    "views": ("view",),
    "playing": ("judge", "check", "reveal", "candidates", "hint"),
    "setting": ("rule_kinds", "edit"),
    "verdicts": ("analyse", "path_step"),
    "saving": ("save",),
}
"""The functions of each module that the page may ask for. A module is imported when it is first needed."""

_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def serve(listener: socket.socket, start: Sequence[Event] = ()) -> None:
    """`start` is what the `read` job would say of the puzzle that the page opens with."""
    jobs = Jobs(
        {name: _lazy(module, name) for module, names in JOBS.items() for name in names}
        | {"start": lambda _: iter(start)}
    )
    config = uvicorn.Config(
        _app(jobs), lifespan="off", ws="none", log_level="error", proxy_headers=False, server_header=False
    )
    with warnings.catch_warnings(action="always", category=NonetWarning):
        warnings.showwarning = pass_on_warning  # type: ignore[assignment]
        _Server(config, jobs.cancel_all).run([listener])


def _lazy(module: str, name: str) -> Job:
    def job(question: Question) -> Iterator[Event]:
        yield from getattr(import_module(f"nonet.web.{module}"), name)(question)

    return job


def _app(jobs: Jobs) -> ASGIApp:
    """Each of the page's files has a route of its own, so no request ever names a path."""
    routes = [Route("/api/{name}", jobs, methods=["POST"])]
    for file in Path(__file__).with_name("page").iterdir():
        if file.suffix in _MEDIA_TYPES:
            routes.append(Route(f"/{file.name.removesuffix('index.html')}", _constant(file)))
    return Guarded(Starlette(routes=routes))


def _constant(file: Path) -> Callable[[object], object]:
    content = file.read_bytes()

    async def endpoint(_: object) -> Response:
        return Response(content, media_type=_MEDIA_TYPES[file.suffix])

    return endpoint


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, cancel_jobs: Callable[[], None]) -> None:
        super().__init__(config)
        self._cancel_jobs = cancel_jobs

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._cancel_jobs()  # Otherwise uvicorn would wait for their answers.
        await super().shutdown(sockets)
