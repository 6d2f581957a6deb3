"""Asks an x86-64 CPU what it can run, for the executable, which has no LLVM to ask."""

from collections.abc import Callable

EAX, EBX, ECX, EDX = range(4)
BASIC, STRUCTURED, EXTENDED = 1, 7, 0x8000_0001
SYSTEM_USES_XSAVE = 27  # A bit of the basic leaf's ECX. Without it, XGETBV faults.
# Bits of XCR0: the registers that the operating system saves when it switches threads.
SAVES_YMM, SAVES_ZMM = 0b110, 0b1110_0110

FEATURE_BITS = {
    (BASIC, ECX): {
        "sse3": 0,
        "ssse3": 9,
        "fma": 12,
        "cx16": 13,
        "sse4.1": 19,
        "sse4.2": 20,
        "movbe": 22,
        "popcnt": 23,
        "xsave": SYSTEM_USES_XSAVE,
        "avx": 28,
        "f16c": 29,
    },
    (STRUCTURED, EBX): {
        "bmi": 3,
        "avx2": 5,
        "bmi2": 8,
        "avx512f": 16,
        "avx512dq": 17,
        "avx512cd": 28,
        "avx512bw": 30,
        "avx512vl": 31,
    },
    (EXTENDED, ECX): {"sahf": 0, "lzcnt": 5},
}


def usable_features(cpuid: Callable[[int, int], int], read_xcr0: Callable[[], int]) -> set[str]:
    """What both the CPU and the operating system support. `cpuid` takes a leaf and a register."""
    features = set()
    for (leaf, register), bits in FEATURE_BITS.items():
        highest_leaf = cpuid(leaf & 0x8000_0000, EAX)  # Beyond it, answers are arbitrary.
        answer = cpuid(leaf, register) if leaf <= highest_leaf else 0
        features |= {name for name, bit in bits.items() if answer >> bit & 1}
    saved = read_xcr0() if "xsave" in features else 0
    for prefix, needed in [("avx", SAVES_YMM), ("avx512", SAVES_ZMM)]:
        if saved & needed != needed:
            features = {name for name in features if not name.startswith(prefix)}
    return features
