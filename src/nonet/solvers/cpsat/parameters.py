"""From the options of a spec to CP-SAT's parameters."""

from __future__ import annotations

from collections.abc import Mapping

from ortools.sat.python.cp_model_helper import SatParameters

from nonet.errors import BackendError
from nonet.solvers.protocol import choice

# On a Sudoku, CP-SAT's cleverer passes cost far more than the search that they save.
_DEFAULTS = {
    "num_workers": "1",
    "cp_model_probing_level": "0",
    "symmetry_level": "0",
    "linearization_level": "0",
    "max_presolve_iterations": "1",
    "use_sat_inprocessing": "false",
}
_ALIASES = {"workers": "num_workers", "num_search_workers": "num_workers", "seed": "random_seed"}
_REFUSED = {
    "max_time_in_seconds": "use nonet's own timeout",
    "catch_sigint_signal": "it would take Ctrl-C away from Python",
    "log_to_stdout": "the log goes to standard error",
    "enumerate_all_solutions": "nonet sets it when it counts or lists solutions",
    "keep_all_feasible_solutions_in_presolve": "it can make a count wrong",
    "stop_after_first_solution": "it can make a count wrong",
}


def parse_parameters(options: Mapping[str, str]) -> SatParameters:
    """Our defaults, with the options on top."""
    parameters = SatParameters()
    for key, value in (*_DEFAULTS.items(), *options.items()):
        _assign(parameters, key, value)
    parameters.catch_sigint_signal = False
    parameters.log_to_stdout = False
    return parameters


def for_search(base: SatParameters, seconds: float, *, listing: bool) -> SatParameters:
    """A copy for one search, so that no time limit outlives it."""
    parameters = SatParameters()
    parameters.copy_from(base)
    parameters.max_time_in_seconds = seconds
    if listing:
        parameters.enumerate_all_solutions = True
        # Several workers lose solutions, and still report that they have listed them all.
        parameters.num_workers = 1
        parameters.interleave_search = False
    return parameters


def _assign(parameters: SatParameters, key: str, text: str) -> None:
    name = _ALIASES.get(key, key)
    if name in _REFUSED:
        raise BackendError(f"cpsat: {key} cannot be set: {_REFUSED[name]}")
    if not isinstance(getattr(SatParameters, name, None), property):
        raise BackendError(
            f"cpsat: unknown option {key!r}; its options are workers, seed, reuse and CP-SAT's own parameters"
        )
    kind = type(getattr(parameters, name))
    if kind is bool:
        setattr(parameters, name, choice("cpsat", key, text.lower(), ("true", "false")) == "true")
    elif hasattr(kind, "__members__"):
        setattr(parameters, name, kind.__members__[choice("cpsat", key, text.upper(), kind.__members__)])
    elif kind in (int, float):
        try:
            setattr(parameters, name, kind(text))
        except (TypeError, ValueError):
            expected = "a whole number of 32 bits" if kind is int else "a number"
            raise BackendError(f"cpsat: {key} must be {expected}, not {text!r}") from None
    else:
        raise BackendError(f"cpsat: {key} cannot be set: only numbers, switches and named choices can")
