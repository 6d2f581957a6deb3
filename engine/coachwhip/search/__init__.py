"""Alpha-beta search, and the threads and clock around it."""
