"""Pictures to Boards. docs/pictures.md describes the way; only `nonet.api` imports this package."""
