"""Finds the multipliers in `magics.py`. Run it as a module to print that file again."""

import numpy as np

from coachwhip.board.rays import BISHOP_STEPS, ROOK_STEPS, Steps, blocked_slides, blocker_mask

SEED = 2026


def find_magic(square: int, steps: Steps, random: np.random.Generator) -> int:
    """A multiplier under which sets of blockers share an index only if they share attacks."""
    blockers, attacks = np.array(list(blocked_slides(square, steps)), np.uint64).T.copy()
    mask = blocker_mask(square, steps)
    slots = np.zeros_like(attacks)
    while True:
        # Good multipliers have few bits, and carry many of the mask's into the top byte.
        candidates = np.bitwise_and.reduce(random.integers(0, 2**64, (3, 4096), np.uint64))
        for magic in candidates[np.bitwise_count(candidates * np.uint64(mask) >> 56) >= 6]:
            indices = (blockers * magic >> np.uint64(64 - mask.bit_count())).view(np.int64)
            slots[indices] = attacks
            if (slots[indices] == attacks).all():
                return int(magic)


def main() -> None:
    random = np.random.default_rng(SEED)
    print('"""Multipliers by square, made by `python -m coachwhip.board.magic_search`."""\n')
    print("# fmt: off")
    for name, steps in [("BISHOP", BISHOP_STEPS), ("ROOK", ROOK_STEPS)]:
        magics = [f"0x{find_magic(square, steps, random):016X}," for square in range(64)]
        rows = ["    " + " ".join(magics[start : start + 4]) for start in range(0, 64, 4)]
        print(f"{name}_MULTIPLIERS = (", *rows, ")", sep="\n")
    print("# fmt: on")


if __name__ == "__main__":
    main()
