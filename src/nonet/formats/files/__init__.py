"""From a file or pipe to numbered lines: unpacking, decoding and workbooks."""
