"""Results, messages and progress, for pipes, files and terminals."""
