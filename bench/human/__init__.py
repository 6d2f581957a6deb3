"""People's moves, and the fit of the weaker opponent to them."""
