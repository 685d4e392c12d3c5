"""The programs that save their games as XML."""

from __future__ import annotations

from nonet.errors import ParseError
from nonet.formats.programs import ksudoku, opensudoku
from nonet.formats.results import Failure, Place
from nonet.formats.source.lines import Line
from nonet.formats.syntax.context import Context
from nonet.formats.syntax.raw import Items
from nonet.formats.syntax.xml import games_in

_READERS = {"opensudoku": opensudoku.read_game, "ksudoku": ksudoku.read_game}


def read(context: Context, first: Line) -> Items:
    for root, game in games_in(context.lines, first, _READERS):
        place = Place(context.lines.name, game.line)
        try:
            yield _READERS[root](game, context.options)._replace(place=place)
        except ParseError as error:
            yield Failure.at(place, error)
