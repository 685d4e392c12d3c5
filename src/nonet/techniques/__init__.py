"""Solving as a person would, one named step at a time, and the ratings that follow from it."""
