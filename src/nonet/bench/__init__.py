"""What `compare.py` and `nonet compare` run. See docs/research.md; the modules here are not public."""
