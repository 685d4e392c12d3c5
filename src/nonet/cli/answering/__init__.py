"""What the commands that answer puzzle by puzzle share."""
