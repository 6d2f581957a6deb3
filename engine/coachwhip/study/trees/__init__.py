"""From minimax to alpha-beta with a table, on any position."""
