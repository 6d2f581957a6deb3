"""What learns from play: labelled positions, the trainer, and the grown book."""
