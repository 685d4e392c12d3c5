"""Where work runs: threads, child processes and a Dask cluster. Nothing here knows of Sudoku."""
