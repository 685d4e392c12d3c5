"""Coverage-guided fuzzing of the Python readers. Needs `pip install atheris`; not part of CI.

    python fuzz/readers.py SCRATCH_FOLDER [FOLDER_OF_SAMPLES] -max_total_time=600 -max_len=2048

Any bytes must give puzzles or a true message, the same ones with and without the fast path,
and each puzzle must read back from each form that nonet writes.
"""

import importlib
import io
import pkgutil
import re
import sys
import warnings

import atheris

with atheris.instrument_imports(include=["nonet"]):
    import nonet
    from nonet import Board, ParseError
    from nonet.formats import Block, Failure, records, write

    for module in pkgutil.walk_packages(nonet.formats.__path__, "nonet.formats."):
        importlib.import_module(module.name)

FORMS = ("line", "rows", "grid", "csv", "json", "pencilmarks")
FALSE_MESSAGE = r"\b(\d+) (?:(?:cells|rows)(?: found)?, \1|rows of \1 cells found, \1 rows) expected"
OPTIONS = (
    [{}] * 4 + [{"box": (2, 2)}, {"alphabet": "0-F"}] + [{"format": name} for name in nonet.formats.READABLE]
)


def outcomes(data, **options):
    """Each puzzle's line and Board, or its message."""
    found = []
    try:
        for item in records(io.BytesIO(data), **options):
            if isinstance(item, Failure):
                found.append(str(item.error))
            else:
                singles = item.records() if isinstance(item, Block) else [item]
                found += [(record.place.line, record.board) for record in singles]
    except ParseError as error:
        found.append(str(error))
    return found


def check(data):
    options = OPTIONS[len(data) % len(OPTIONS)]
    found = outcomes(data, **options)
    assert outcomes(data, blocks=True, **options) == found
    assert all(outcome.isprintable() for outcome in found if isinstance(outcome, str))
    assert not any(re.search(FALSE_MESSAGE, outcome) for outcome in found if isinstance(outcome, str))
    board = next((outcome[1] for outcome in found if isinstance(outcome, tuple)), None)
    if board and not board.rules and not board.unapplied and board.size > 1:
        assert Board.parse(write(board, FORMS[sum(data) % len(FORMS)])) == board


if __name__ == "__main__":
    warnings.simplefilter("ignore", nonet.NonetWarning)
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
