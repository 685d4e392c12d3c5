"""How much input nonet accepts. Each limit is far above real use; docs/formats.md lists them."""

MAX_LINE = 4 * 2**20
"""Bytes in one line, after decompression."""

MAX_RECORD = 4 * 2**20
"""Characters in one puzzle that spans several lines, after decompression."""

MAX_NESTING = 32
"""Brackets or XML elements inside one another."""

MAX_WORKBOOK = 256 * 2**20
"""Bytes in an xlsx workbook, packed or unpacked."""

SMALLEST_GRID = 4
"""Below this side a row looks like a heading, so a grid is only read where its box is stated."""

MAX_FIELD_LINES = 40
"""Further lines that a quoted field of a table may run on to."""
