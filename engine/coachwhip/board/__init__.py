"""The rules of chess, standard and Chess960, on bitboards."""
