"""Variant rules, for `board.with_rules(Cage(cells, 15), Thermo(path))`.

Cells are `(row, column)` from 0. A rule of your own derives from `Rule` and uses `primitives`.
"""

# ruff: noqa: F403
# Each module lists its own rules in `__all__`, so that a new one is named in a single file.
from nonet.rules import primitives as primitives
from nonet.rules.areas import *
from nonet.rules.base import Rule as Rule
from nonet.rules.cages import *
from nonet.rules.cells import *
from nonet.rules.counting import *
from nonet.rules.extra import *
from nonet.rules.general import *
from nonet.rules.lines import *
from nonet.rules.logic import *
from nonet.rules.machines import *
from nonet.rules.outside import *
from nonet.rules.pairs import *
from nonet.rules.ranking import *
from nonet.rules.regions import *
from nonet.rules.sums import *
from nonet.rules.whole_grid import *

__all__ = [*sorted(name for name, value in vars().items() if isinstance(value, type)), "primitives"]
