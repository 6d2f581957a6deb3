"""What `epd` does: put test positions to an engine, and mark its answers."""
