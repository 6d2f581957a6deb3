"""The neural evaluation: its file, its accumulators and its output."""
