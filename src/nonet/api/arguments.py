"""The arguments that mean the same in every function of `nonet`, explained once for `help()`."""

from __future__ import annotations

from textwrap import dedent
from types import FunctionType

MEANINGS = {
    "puzzle": "A Board, text in any readable format, row strings, nested lists, a dict or an array.",
    "puzzles": "Several puzzles, each in any form that `solve` takes.",
    "answer": "A filled grid, in any form that a puzzle may have.",
    "progress": "The player's grid, with any pencil marks, in any form that a puzzle may have.",
    "backend": "A spec such as `sat:solver=glucose4`, or a Backend. By default the one that\n"
    "        NONET_BACKEND or a config file names, and otherwise `auto`.",
    "timeout": "Seconds until TimeLimit is raised, or a Deadline, which any thread may cancel.",
    "threads": "The most threads to use.",
    "seed": "A whole number or a string. The same one gives the same result.",
    "size": "The number of digits, which is the side of a square grid.",
    "box": "The `(rows, columns)` of a box. By default the squarest, and wider than tall.",
    "symmetry": "The pattern that the givens keep, such as `rotate180`.",
    "techniques": "Use only these. A grade among them stands for every technique up to it.",
    "per_page": "How many puzzles a page of a PDF holds.",
    "format": "Read only this format. By default the content decides.",
    "alphabet": "The symbols of the digits, such as `0-F`.",
    "layout": "The shape: a Layout, a name such as `samurai`, or the corners of overlapping grids.",
    "encoding": "A text file's encoding, such as `cp1252`. By default it is detected.",
    "applied_only": "Leave out whatever may be a rule that nonet cannot apply.",
    "path_or_file": "A path, or an open file.",
}


def explain_arguments(function: FunctionType) -> None:
    """End its docstring with a line for each of these arguments that it has, and has no line for."""
    code, (summary, _, rest) = function.__code__, (function.__doc__ or "").partition("\n")
    text = f"{summary}\n{dedent(rest)}".rstrip()
    lines = [
        f"    {name}: {MEANINGS[name]}"
        for name in code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]
        if name in MEANINGS and f"    {name}: " not in text
    ]
    if lines:
        function.__doc__ = "\n".join([text if "\nArgs:" in text else f"{text}\n\nArgs:", *lines])
