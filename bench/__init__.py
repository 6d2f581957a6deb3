"""Benchmarks. Each module here is a command, and the packages below are their library."""
