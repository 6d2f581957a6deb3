"""Stockfish 19's network as a teacher: its file, and its evaluation by our own kernels."""
