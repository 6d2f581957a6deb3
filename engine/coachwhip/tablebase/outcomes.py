"""What the tables can say of a position, for the side to move."""

# WINNING and LOSING come with no distance. MATING and MATED come with the exact plies to mate.
UNKNOWN, DRAWN, WINNING, LOSING, MATING, MATED = range(6)
