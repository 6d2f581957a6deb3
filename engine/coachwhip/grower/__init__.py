"""Grows an opening book from the engine's own analysis."""
