"""`nonet backends`: what can run here, and why the rest cannot."""

from __future__ import annotations

import argparse
from typing import TYPE_CHECKING, NamedTuple

from nonet.cli import status
from nonet.cli.output.files import open_output
from nonet.errors import BackendError
from nonet.messages import printable
from nonet.solvers.config import default_spec
from nonet.solvers.protocol import Capabilities
from nonet.solvers.registry import backend_names, get_backend, parse_spec

if TYPE_CHECKING:
    from rich.table import Table

_EPILOG = """\
A backend is named by a spec, NAME[:key=value,...]. The choice comes from
--backend, else NONET_BACKEND, else backend = "..." in nonet.toml or under
[tool.nonet] in pyproject.toml, else it is auto.

examples:
  nonet solve --backend sat:solver=glucose4,encoding=triad puzzles.txt
  nonet solve --backend cpsat:workers=8 puzzles.txt
  nonet solve --backend external:command=cadical puzzles.txt"""


class _Row(NamedTuple):
    name: str
    available: bool
    default: bool
    summary: str | None = None
    boards: str | None = None
    engine: str | None = None
    reason: str | None = None

    @property
    def state(self) -> str:
        return "unavailable" if not self.available else "default" if self.default else "available"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = _EPILOG
    parser.add_argument("--json", action="store_true", help="write JSON Lines, one object a backend")


def run(args: argparse.Namespace) -> int:
    chosen = default_spec()
    rows = [_examine(name, chosen) for name in backend_names()]
    with open_output() as output:
        if args.json:
            for row in rows:
                output.json(row._asdict())
        elif output.is_terminal:
            output.show(_table(rows))
        else:
            width = max(len(row.name) for row in rows)
            for row in rows:
                about = row.reason or "; ".join(filter(None, (row.summary, row.boards, row.engine)))
                output.line(printable(f"{row.name:<{width}}  {row.state:<11}  {about}"))
    return status.DONE


def _examine(name: str, chosen: str) -> _Row:
    default = name == parse_spec(chosen)[0]
    try:
        backend = get_backend(chosen if default else name)
        return _Row(name, True, default, backend.summary, _boards(backend.capabilities), backend.version())
    except BackendError as error:
        return _Row(name, False, default, reason=str(error))
    except Exception as error:  # Another package's broken backend must not hide the others.
        return _Row(name, False, default, reason=f"{type(error).__name__}: {error}")


def _boards(capabilities: Capabilities) -> str:
    side = capabilities.box and capabilities.box[0] * capabilities.box[1]
    sizes = f"up to {capabilities.most_digits} digits" if capabilities.most_digits else "any size"
    takes = {
        f"{side}x{side}" if side else sizes: True,
        "pencilmarks": capabilities.pencilmarks,
        "variants": bool(capabilities.primitives),
        "any layout": capabilities.layouts,
    }
    return ", ".join(kind for kind, taken in takes.items() if taken)


def _table(rows: list[_Row]) -> Table:
    from rich.box import SIMPLE_HEAD
    from rich.table import Table
    from rich.text import Text

    table = Table("Backend", "State", "About", box=SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        about = Text(printable(row.reason or row.summary or ""))
        for detail in filter(None, (row.boards, row.engine)):
            about.append(f"\n{printable(detail)}", "dim")
        state = Text(row.state, "green" if row.available else "yellow")
        table.add_row(Text(printable(row.name), "bold"), state, about)
    return table
