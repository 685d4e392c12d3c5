"""What a release promises, as data. `python tests/released.py` prints it for the installed nonet.

tests/release/ holds the output of each release, and its tests compare today's against it.
"""

import contextlib
import inspect
import io
import json
import re
from pkgutil import resolve_name

import nonet
from nonet import rules
from nonet.cli import COMMANDS, main
from nonet.generation import complete_grid, generate_many, random_fill, shuffled

WHOLE_MODULES = ("nonet", "nonet.generation", "nonet.rules", "nonet.rules.primitives")
DOCUMENTED = {
    "nonet:Board.": (
        "parse size cells layout box candidates rules expanded with_rules with_cells with_candidates rows"
    ),
    "nonet:Certificate.": "to_json to_cnf",
    "nonet:Layout.": "square rectangle overlapping with_houses digits face_value rank_of",
    "nonet.encodings:": "Formula register_encoding",
    "nonet.encodings:Formula.": "literal new_variable add at_most_one exactly_one",
    "nonet.formats:": "Block Failure Record parse read records records_in_text write",
    "nonet.rules:": (
        "ChaosConstruction.label_of Doppelganger.missing_cells Pairwise.where StateMachine.where "
        "StateMachine.from_steps"
    ),
    "nonet.rules:Rule.": "violations primitives transformed allows_zero",
    "nonet.solvers:": "Backend Capabilities Deadline Stats register_backend",
    "nonet.solvers:Backend.": "search search_many count version summary capabilities",
    "nonet.solvers:Deadline.": "check remaining error",
}
ONLY_RETURNED = {
    *("BatchResult", "Block", "Certificate", "Clash", "Conflict", "Failure", "Formula", "Layout"),
    *("Rating", "Record", "Stats", "Step"),
}
"""Classes whose constructors the docs do not show."""
UNDOCUMENTED = {"Primitive", "as_answers", "most_digits", "most_cells", "extra_cells"}
P = "53..7....6..195....98....6.8...6...34..8.3..17...2...6.6....28....419..5....8..79"


def parameters(name):
    """Name, kind and default of each parameter; None for what is not called by users."""
    value = resolve_name(name)
    if name.partition(":")[2] in ONLY_RETURNED or not (inspect.isfunction(value) or inspect.isclass(value)):
        return None
    try:
        listed = inspect.signature(value).parameters.values()
    except ValueError:  # An exception with Python's own constructor.
        return None
    return [[one.name, one.kind.name, _default(one)] for one in listed if one.name not in UNDOCUMENTED]


def _default(parameter):
    if parameter.default is parameter.empty:
        return None
    return "callable" if callable(parameter.default) else repr(parameter.default)


def signatures():
    names = [
        f"{module}:{name}"
        for module in WHOLE_MODULES
        for name in resolve_name(module).__all__
        if name not in UNDOCUMENTED
    ]
    names += [owner + member for owner, members in DOCUMENTED.items() for member in members.split()]
    return {name: parameters(name) for name in names}


def output_of(*arguments):
    captured = io.TextIOWrapper(io.BytesIO(), write_through=True)
    with contextlib.redirect_stdout(captured):
        assert main(arguments) == 0
    return captured.buffer.getvalue().decode()


def flags(command):
    return sorted(set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*(?=[ ,\n\]])", output_of(command, "--help"))))


def _marked_variant():
    return nonet.Board(
        [1, *[0] * 34, 2],
        candidates=[None, {2, 3, 4}, *[None] * 34],
        rules=[
            rules.Cage([(0, 0), (0, 1)], 3),
            rules.Diagonal(),
            rules.Clone([(1, 1)], [(2, 4)]),
            rules.PillArrow([(3, 0), (4, 0), (5, 0)], [(2, 1), (2, 2)]),
            rules.SameDigits([[(0, 4), (0, 5)], [(4, 1), (4, 2)]]),
            rules.NonConsecutive(exempt=[((0, 0), (0, 1))]),
            rules.RegionSumLine([(1, 2), (1, 3)], regions=[[(1, 2)], [(1, 3)]]),
            rules.Sandwich([(3, column) for column in range(6)], 5),
        ],
    )


def _jigsaw():
    regions = [[divmod(at, 4) for at in range(16) if "AAABCABBCCDBCDDD"[at] == name] for name in "ABCD"]
    return {"box": (1, 4), "rules": [rules.Jigsaw(regions)]}


SEEDED = {
    "generate": lambda: [nonet.generate(seed=seed) for seed in (0, 1, "friday")],
    "sizes": lambda: [nonet.generate(size, seed=size) for size in (1, 4, 5, 6, 8, 12)],
    "box": lambda: [nonet.generate(6, seed=2, box=(3, 2))],
    "symmetries": lambda: [
        nonet.generate(seed=3, symmetry=name)
        for name in ("rotate180", "rotate90", "mirror", "flip", "diagonal", "antidiagonal")
    ],
    "clues": lambda: [
        nonet.generate(seed=4, clues=30),
        nonet.generate(seed=4, clues=22, minimal=True),
        nonet.generate(16, seed="friday", clues=120),
    ],
    "not minimal": lambda: [nonet.generate(size, seed=5, minimal=False) for size in (9, 16, 25)],
    "hard": lambda: [nonet.generate(seed=1, hard=True)],
    "rules": lambda: [
        nonet.generate(seed=1, rules=[rules.AntiKnight()]),
        nonet.generate(6, seed=2, rules=[rules.Diagonal(), rules.Thermo([(0, 1), (0, 2), (1, 3)])]),
        nonet.generate(6, seed=2, rules=[rules.Diagonal()], minimal=False),
        nonet.generate(4, seed=3, **_jigsaw()),
    ],
    "generate_many": lambda: [*generate_many(5, seed=6), *generate_many(3, 6, seed=6, symmetry="mirror")],
    "complete_grid": lambda: [complete_grid(size, seed=7) for size in (4, 7, 9, 16)],
    "random_fill": lambda: [random_fill(9, 0.4, seed=8), random_fill(12, 0.5, seed=8, box=(2, 6))],
    "minimize": lambda: [
        nonet.minimize(P),
        nonet.minimize(P, seed=9),
        nonet.minimize(P, seed=9, symmetry="rotate180"),
        nonet.minimize(complete_grid(6, seed=9), seed=9),
    ],
    "shuffled": lambda: [
        shuffled(board, seed)
        for board in (
            nonet.Board.parse(P),
            nonet.Board.parse("1.3..4.2.1.34.2[14] box=1x4"),
            random_fill(6, 0.5, seed=1),
            _marked_variant(),
            nonet.Board.parse(P).with_rules(rules.Diagonal(rising=True), rules.Windoku(), rules.AntiKing()),
            nonet.Board([1, 2, *[0] * 14], **_jigsaw()),
        )
        for seed in range(5)
    ],
    "kinds": lambda: [
        nonet.generate(seed=1, kind="killer"),
        nonet.generate(6, seed=2, kind="jigsaw"),
        nonet.generate(seed=3, kind="small-samurai"),
    ],
    "orders": lambda: [nonet.generate(seed=1, grade="hard"), nonet.generate(seed=1, technique="x-wing")],
    "shuffle_many": lambda: [batch.tolist() for batch in nonet.shuffle_many([P] * 2, [P] * 2, seed=1)],
    "canonical": lambda: [
        nonet.canonical(board)
        for size in (4, 6, 9)
        for board in (complete_grid(size, seed=1), random_fill(size, 0.3, seed=2))
    ],
    "the command": lambda: [
        output_of("generate", "--seed", "1", *more)
        for more in (["-n", "3"], ["-n", "2", "--fill", "0.5"], ["-n", "2", "--copies-of", P], ["--json"])
    ],
}


def seeded(name):
    return [repr(result) for result in SEEDED[name]()]


if __name__ == "__main__":
    promises = {
        "signatures": signatures(),
        "flags": {command: flags(command) for command in COMMANDS},
        "seeded": {name: seeded(name) for name in SEEDED},
    }
    text = json.dumps(promises, indent=1)
    print(re.sub(r"\n {3,}|\n  (?=\])", "", text))  # One line an entry.
