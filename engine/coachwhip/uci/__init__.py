"""The Universal Chess Interface: text, a typed command, the engine, a typed report, text."""
