"""Conflicts and true candidates. Import the functions from `nonet`."""
