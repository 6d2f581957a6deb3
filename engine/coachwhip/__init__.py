"""Coachwhip, a UCI chess engine in Python."""
