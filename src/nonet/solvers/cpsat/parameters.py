"""From the options of a spec to CP-SAT's parameters.

CP-SAT has some 300 parameters and checks few of them. Odd values abort the process, and some pairs lose
solutions without a word. So only those that bear on a Sudoku are taken, each within a tested range.
"""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from ortools.sat.python.cp_model_helper import SatParameters

from nonet.errors import BackendError
from nonet.solvers.protocol import choice, switch

# On a Sudoku, CP-SAT's cleverer passes cost far more than the search that they save.
_DEFAULTS = {
    "num_workers": "1",
    "cp_model_presolve": "false",
    "cp_model_probing_level": "0",
    "symmetry_level": "0",
    "linearization_level": "0",
    "use_sat_inprocessing": "false",
}
_ALIASES = {"workers": "num_workers", "num_search_workers": "num_workers", "seed": "random_seed"}
_LARGE = 2**31 - 1
RANGES: dict[str, tuple[float, float]] = {
    "num_workers": (0, 256),
    "random_seed": (0, _LARGE),
    "max_number_of_conflicts": (0, _LARGE),
    "max_deterministic_time": (0, _LARGE),
    "max_presolve_iterations": (0, 100),
    "cp_model_probing_level": (0, 3),
    "symmetry_level": (0, 4),
    "linearization_level": (0, 2),
    "cut_level": (0, 2),
    "root_lp_iterations": (0, _LARGE),
    "boolean_encoding_level": (0, 3),
    "table_compression_level": (0, 3),
    "max_alldiff_domain_size": (1, 256),
    "random_branches_ratio": (0, 1),
    "random_polarity_ratio": (0, 1),
    "variable_activity_decay": (0.5, 1),
    "clause_activity_decay": (0.5, 1),
    "clause_cleanup_period": (100, 1_000_000),
    "restart_period": (1, 1_000_000),
}
CHOICES = (
    "add_lp_constraints_lazily",
    "binary_minimization_algorithm",
    "clause_cleanup_ordering",
    "cp_model_presolve",
    "cp_model_use_sat_presolve",
    "disable_constraint_expansion",
    "expand_alldiff_constraints",
    "initial_polarity",
    "interleave_search",
    "log_search_progress",
    "minimization_algorithm",
    "permute_variable_randomly",
    "preferred_variable_order",
    "randomize_search",
    "search_branching",
    "share_binary_clauses",
    "share_glue_clauses",
    "use_blocking_restart",
    "use_erwa_heuristic",
    "use_feasibility_jump",
    "use_lns",
    "use_phase_saving",
    "use_sat_inprocessing",
)
"""Switches, and parameters that take one of CP-SAT's named values."""


def parse_parameters(options: Mapping[str, str]) -> SatParameters:
    """Our defaults, with the options on top."""
    parameters = SatParameters()
    for key, text in (*_DEFAULTS.items(), *options.items()):
        name = _ALIASES.get(key, key)
        if name not in RANGES and name not in CHOICES:
            raise _not_taken(key)
        setattr(parameters, name, _value(key, text, type(getattr(parameters, name)), RANGES.get(name)))
    parameters.catch_sigint_signal = False  # It would take Ctrl-C away from Python for good.
    parameters.log_to_stdout = False
    return parameters


def copied(base: SatParameters) -> SatParameters:
    """Parameters that can be changed for one search. `copy.copy` would share them with the original."""
    parameters = SatParameters()
    parameters.copy_from(base)
    return parameters


def for_listing(base: SatParameters) -> SatParameters:
    """A copy that finds every solution."""
    parameters = copied(base)
    parameters.enumerate_all_solutions = True
    # Several workers, or symmetry breaking, can lose solutions and still report that none is left.
    parameters.num_workers = 1
    parameters.interleave_search = False
    parameters.symmetry_level = 0
    return parameters


def _value(key: str, text: str, kind: Any, limits: tuple[float, float] | None) -> object:
    if kind is bool:
        return switch("cpsat", key, text.lower())
    if limits is None:
        return kind.__members__[choice("cpsat", key, text.upper(), kind.__members__)]
    least, most = limits
    with suppress(ValueError):
        if least <= kind(text) <= most:
            return kind(text)
    expected = "a whole number" if kind is int else "a number"
    raise BackendError(f"cpsat: {key} must be {expected} from {least} to {most}, not {text!r}")


def _not_taken(key: str) -> BackendError:
    if key == "max_time_in_seconds":
        return BackendError(f"cpsat: {key} cannot be set; use nonet's own timeout")
    is_parameter = isinstance(getattr(SatParameters, key, None), property)
    problem = f"{key} is not known to be safe" if is_parameter else f"unknown option {key!r}"
    taken = ", ".join(sorted({*RANGES, *CHOICES}.difference(_ALIASES.values())))
    return BackendError(
        f"cpsat: {problem}; its options are model, sums, workers, seed, reduce, reuse, {taken}"
    )
