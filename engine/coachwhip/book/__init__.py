"""Polyglot opening books: playing from them, making them from PGN, and exploring them."""
