"""The causes of a slip. Each is a test, put to the engine or the board, that can fail."""
