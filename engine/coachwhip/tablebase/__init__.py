"""Endgame tables: our own distances to mate, their generator, and Syzygy."""
