"""How much input nonet accepts. Each limit is far above real use; docs/formats.md lists them."""

MAX_LINE = 4 * 2**20
"""Bytes in one line, after decompression."""

MAX_RECORD = 4 * 2**20
"""Characters in one puzzle that spans several lines, or bytes in one row of an array file."""

MAX_NESTING = 32
"""Brackets, YAML collections or XML elements inside one another."""

MAX_ALIASES = 100
"""YAML aliases in one document."""

MAX_UNPACKED = 256 * 2**20
"""Bytes in an xlsx workbook, and those beyond which an array file is held to `MAX_EXPANSION`."""

MAX_EXPANSION = 1000
"""How many times larger than on disk the rows of a Parquet file may be."""

SMALLEST_GRID = 4
"""Below this side a row looks like a heading, so a grid is only read where its box is stated."""

NEARLY_FULL = 0.75
"""The share of filled cells from which a grid under an unknown key may be an answer."""

USUAL_SIDES = (4, 6, 9, 16, 25)
