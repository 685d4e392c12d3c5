"""Files with one puzzle a line: plain lists and data sets."""
