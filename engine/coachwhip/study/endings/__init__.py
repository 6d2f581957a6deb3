"""Mating a bare king by heuristics, and measuring how well they do it."""
