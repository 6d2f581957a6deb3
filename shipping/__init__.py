"""Builds the wheel's bitcode and the executables. docs/developing.md has the commands."""
