"""Alpha-beta search. Every module here is compiled; `driver` runs it from Python."""
