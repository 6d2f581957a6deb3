"""Reading and writing games."""
