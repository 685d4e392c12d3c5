"""The public functions. Import them from `nonet` itself."""
