"""What `play`, `analyse` and `epd` do, apart from talking to the terminal."""
