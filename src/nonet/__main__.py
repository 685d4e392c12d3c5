"""`python -m nonet` is the `nonet` command."""

import sys

from nonet.cli import main

if __name__ == "__main__":
    sys.exit(main())
