"""Conflicts, candidates, redundancy, certificates and generation. Import the functions from `nonet`."""
