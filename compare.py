"""Time Sudoku backends against each other. This is `nonet compare`; see docs/research.md, or --help."""

import sys

try:
    from nonet.cli import main
except ModuleNotFoundError:
    sys.exit("compare.py needs nonet to be installed: run `pip install .` in this folder")

if __name__ == "__main__":
    sys.exit(main(["compare", *sys.argv[1:]]))
