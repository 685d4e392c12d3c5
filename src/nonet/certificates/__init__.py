"""Certificates that a puzzle has no solution, or exactly one. docs/certificates.md describes the file."""
