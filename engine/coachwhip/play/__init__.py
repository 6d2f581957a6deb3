"""What `play` does: a game between a person and the engine."""
