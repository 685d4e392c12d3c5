"""A puzzle's conflicts, true candidates, logical steps and scores. Import the functions from `nonet`."""
