"""From a command's arguments to puzzles."""
