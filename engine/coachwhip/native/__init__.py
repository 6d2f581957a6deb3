"""Turns annotated Python into machine code. Knows no chess. See docs/kernels.md."""
