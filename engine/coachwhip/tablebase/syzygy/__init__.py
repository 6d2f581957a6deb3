"""Ronald de Man's Syzygy tables: results in the search, and distance to zeroing at the root."""
