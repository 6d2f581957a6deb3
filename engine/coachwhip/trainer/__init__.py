"""Fits a network to labelled positions. docs/training.md is the manual."""
