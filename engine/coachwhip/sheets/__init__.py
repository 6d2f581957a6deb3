"""Tables of positions: reading them, scoring their rows, and writing them back."""
