"""Datagen: positions to train on, with a teacher's scores. docs/training.md is the manual."""
