"""From files, pipes and archives to numbered lines, or to columns of arrays."""
