"""What `analyse` does with games: search them, judge the moves, and write PGN and a page."""
