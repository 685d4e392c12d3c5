"""What the named values beside a grid mean. Only a key in the table of `keys` changes a puzzle."""
