"""What a file says beside a grid that may change the puzzle: box shapes, variants, regions and cages."""
