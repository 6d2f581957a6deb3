"""Attacks worked out slowly, a square at a time. The attack tables are filled from these."""

from collections.abc import Iterator

Steps = tuple[tuple[int, int], ...]

ROOK_STEPS = ((1, 0), (-1, 0), (0, 1), (0, -1))
BISHOP_STEPS = ((1, 1), (1, -1), (-1, 1), (-1, -1))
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


def slides(square: int, steps: Steps) -> int:
    return sum(sum(walk(square, step)) for step in steps)


def blocker_mask(square: int, steps: Steps) -> int:
    """Where a piece can shorten a slide. One on the last square of a ray hides nothing."""
    return sum(sum(walk(square, step)[:-1]) for step in steps)


def blocked_slides(square: int, steps: Steps) -> Iterator[tuple[int, int]]:
    """Every set of blockers within the mask, with the attacks that it leaves."""
    cases = [(0, 0)]
    for step in steps:
        ray = walk(square, step)
        on_ray = [(0, sum(ray))]
        for index in reversed(range(len(ray) - 1)):
            on_ray += [(farther | ray[index], sum(ray[: index + 1])) for farther, _ in on_ray]
        cases = [(a | b, seen_a | seen_b) for a, seen_a in cases for b, seen_b in on_ray]
    return iter(cases)


def between(start: int, end: int) -> int:
    """The squares strictly between two that share a line, or none."""
    for step in KING_STEPS:
        if 1 << end in (ray := walk(start, step)):
            return sum(ray[: ray.index(1 << end)])
    return 0


def ray_through(start: int, end: int) -> int:
    """The squares from `start`, which is left out, through `end` to the edge, or none."""
    return next((sum(ray) for step in KING_STEPS if 1 << end in (ray := walk(start, step))), 0)
