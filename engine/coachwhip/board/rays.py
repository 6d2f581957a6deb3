"""Attacks worked out slowly, a square at a time. The attack tables are filled from these."""

Steps = tuple[tuple[int, int], ...]

# Both ways along the two diagonals, a file and a rank.
LINE_STEPS = (((1, 1), (-1, -1)), ((1, -1), (-1, 1)), ((0, 1), (0, -1)), ((1, 0), (-1, 0)))
BISHOP_STEPS = LINE_STEPS[0] + LINE_STEPS[1]
ROOK_STEPS = LINE_STEPS[2] + LINE_STEPS[3]
KING_STEPS = ROOK_STEPS + BISHOP_STEPS
KNIGHT_STEPS = ((1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2))


def walk(square: int, step: tuple[int, int]) -> list[int]:
    """Each square from here to the edge, as a bitboard."""
    file, rank = square % 8 + step[0], square // 8 + step[1]
    squares = []
    while 0 <= file < 8 and 0 <= rank < 8:
        squares.append(1 << (8 * rank + file))
        file, rank = file + step[0], rank + step[1]
    return squares


def leaps(square: int, steps: Steps) -> int:
    return sum(sum(walk(square, step)[:1]) for step in steps)


def slides(square: int, steps: Steps, occupied: int = 0) -> int:
    squares = 0
    for step in steps:
        for reached in walk(square, step):
            squares |= reached
            if reached & occupied:
                break
    return squares


def between(start: int, end: int) -> int:
    """The squares strictly between two that share a line, or none."""
    for step in KING_STEPS:
        if 1 << end in (ray := walk(start, step)):
            return sum(ray[: ray.index(1 << end)])
    return 0


def ray_through(start: int, end: int) -> int:
    """The squares from `start`, which is left out, through `end` to the edge, or none."""
    return next((sum(ray) for step in KING_STEPS if 1 << end in (ray := walk(start, step))), 0)
