"""Solve, validate and explain Sudoku.

>>> import nonet
>>> nonet.solve("1.3..4.2.1.34.2.")
'1234341221434321'
"""

from importlib import import_module
from types import FunctionType
from typing import TYPE_CHECKING, Any

from nonet.board import Board
from nonet.deadline import Deadline
from nonet.errors import (
    BackendError,
    Cancelled,
    InvalidCertificate,
    MultipleSolutions,
    NonetError,
    NonetWarning,
    ParseError,
    TimeLimit,
    UnappliedRules,
    Unreachable,
    Unsolvable,
    WrongAnswer,
)
from nonet.layout import Layout
from nonet.validator import Clash

__version__ = "0.3.0"

if TYPE_CHECKING:
    from nonet import rules
    from nonet.api.batch import BatchResult, check_many, solve_many
    from nonet.api.books import BookSection, book, read_book
    from nonet.api.certificates import Certificate, prove, verify
    from nonet.api.describing import describe
    from nonet.api.equivalence import are_equivalent, automorphisms, canonical, canonical_many, shuffle_many
    from nonet.api.generation import generate, generate_many
    from nonet.api.hints import Step, basic_candidates, hint, mistakes, steps
    from nonet.api.pictures import render
    from nonet.api.rating import Rating, rate, rate_many
    from nonet.api.reading import read, read_picture
    from nonet.api.reasons import (
        Conflict,
        explain,
        redundant_clues,
        redundant_rules,
        true_candidates,
    )
    from nonet.api.scoring import Score, score
    from nonet.api.setting import Estimate, estimate_solutions, minimize, suggest_clues
    from nonet.api.solving import (
        count_solutions,
        find_clashes,
        is_solution,
        is_valid,
        iter_solutions,
        solve,
        solve_in_place,
    )
    from nonet.formats.writing import write
    from nonet.vision.results import Reading, UnclearPicture

# Loaded on first use, so that the command starts without NumPy or any solver.
_HOMES = {
    "api.solving": ("count_solutions find_clashes is_solution is_valid iter_solutions solve solve_in_place"),
    "api.batch": "BatchResult check_many solve_many",
    "api.reasons": "Conflict explain redundant_clues redundant_rules true_candidates",
    "api.certificates": "Certificate prove verify",
    "api.equivalence": "are_equivalent automorphisms canonical canonical_many shuffle_many",
    "api.generation": "generate generate_many",
    "formats.writing": "write",
    "api.rating": "Rating rate rate_many",
    "api.hints": "Step basic_candidates hint mistakes steps",
    "api.setting": "Estimate estimate_solutions minimize suggest_clues",
    "api.scoring": "Score score",
    "api.books": "BookSection book read_book",
    "api.describing": "describe",
    "api.pictures": "render",
    "api.reading": "read read_picture",
    "vision.results": "Reading UnclearPicture",
}

__all__ = [
    "BackendError",
    "BatchResult",
    "Board",
    "BookSection",
    "Cancelled",
    "Certificate",
    "Clash",
    "Conflict",
    "Deadline",
    "Estimate",
    "InvalidCertificate",
    "Layout",
    "MultipleSolutions",
    "NonetError",
    "NonetWarning",
    "ParseError",
    "Rating",
    "Reading",
    "Score",
    "Step",
    "TimeLimit",
    "UnappliedRules",
    "UnclearPicture",
    "Unreachable",
    "Unsolvable",
    "WrongAnswer",
    "are_equivalent",
    "automorphisms",
    "basic_candidates",
    "book",
    "canonical",
    "canonical_many",
    "check_many",
    "count_solutions",
    "describe",
    "estimate_solutions",
    "explain",
    "find_clashes",
    "generate",
    "generate_many",
    "hint",
    "is_solution",
    "is_valid",
    "iter_solutions",
    "minimize",
    "mistakes",
    "prove",
    "rate",
    "rate_many",
    "read",
    "read_book",
    "read_picture",
    "redundant_clues",
    "redundant_rules",
    "render",
    "rules",
    "score",
    "shuffle_many",
    "solve",
    "solve_in_place",
    "solve_many",
    "steps",
    "suggest_clues",
    "true_candidates",
    "verify",
    "write",
]

if not TYPE_CHECKING:  # Type checkers would otherwise accept any misspelt name.

    def __getattr__(name: str) -> Any:
        if name == "rules":
            return import_module("nonet.rules")
        for home, names in _HOMES.items():
            if name in names.split():
                value = getattr(import_module(f"nonet.{home}"), name)
                if isinstance(value, FunctionType):
                    import_module("nonet.api.arguments").explain_arguments(value)
                globals()[name] = value
                return value
        raise AttributeError(f"module 'nonet' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
