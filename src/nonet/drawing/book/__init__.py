"""A puzzle book in one ink: front matter, a chapter for each kind with its rules, and the answers."""
