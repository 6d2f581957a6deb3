"""Watching an engine's process from outside."""
