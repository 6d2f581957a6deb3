"""Playing games between engines, and the statistics of their results."""
