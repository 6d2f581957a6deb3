"""The few vector operations whose quickest instructions LLVM does not find by itself.

Bitcode suits every CPU, so it only calls these by name. The backend links in the definitions that
suit its target. All of them give the same numbers.
"""

from collections.abc import Set
from dataclasses import dataclass

ADD_BYTE_PRODUCTS = "coachwhip_add_byte_products"
MULTIPLY_PAIRS = "coachwhip_multiply_pairs"
VECTOR_REGISTERS = "coachwhip_vector_registers"

VECTOR_BITS = 512


@dataclass(frozen=True)
class Recipe:
    """LLVM's text that works out `%result` for one register's worth of a vector."""

    register_bits: int
    text: str


def _lanes(start: int, end: int, step: int = 1) -> str:
    order = range(start, end, step)
    return f"<{len(order)} x i32> <{', '.join(f'i32 {lane}' for lane in order)}>"


def _vnni(bits: int) -> Recipe:
    words, octets = f"<{bits // 32} x i32>", f"<{bits // 8} x i8>"
    call = f"@llvm.x86.avx512.vpdpbusd.{bits}({words} %total, {octets} %left, {octets} %right)"
    return Recipe(bits, f"%result = call {words} {call}")


def _maddubs(bits: int, bytes_to_shorts: str, shorts_to_words: str) -> Recipe:
    """It clips a pair of products at 16 bits, which inputs below 128 never reach."""
    words, shorts, octets = (f"<{bits // size} x i{size}>" for size in (32, 16, 8))
    text = f"""
    %pairs = call {shorts} @llvm.x86.{bytes_to_shorts}({octets} %left, {octets} %right)
    %fours = call {words} @llvm.x86.{shorts_to_words}({shorts} %pairs, {shorts} splat (i16 1))
    %result = add {words} %total, %fours
    """
    return Recipe(bits, text)


def _products_in_pairs(name: str, count: int, size: int) -> str:
    """Multiplies `%left` by `%right` into lanes of twice the size, and adds each two neighbours."""
    narrow, wide = f"<{count} x i{size}>", f"<{count} x i{2 * size}>"
    return f"""
    %wide_left = sext {narrow} %left to {wide}
    %wide_right = sext {narrow} %right to {wide}
    %products = mul {wide} %wide_left, %wide_right
    %even = shufflevector {wide} %products, {wide} poison, {_lanes(0, count, 2)}
    %odd = shufflevector {wide} %products, {wide} poison, {_lanes(1, count, 2)}
    {name} = add <{count // 2} x i{2 * size}> %even, %odd
    """


_NEON_DOT = Recipe(
    128,
    "%result = call <4 x i32> @llvm.aarch64.neon.sdot.v4i32.v16i8"
    "(<4 x i32> %total, <16 x i8> %left, <16 x i8> %right)",
)
# LLVM makes NEON's smull, addp and sadalp of this.
_PORTABLE_BYTES = Recipe(
    128,
    f"""{_products_in_pairs("%pairs", 16, 8)}
    %wide = sext <8 x i16> %pairs to <8 x i32>
    %first = shufflevector <8 x i32> %wide, <8 x i32> poison, {_lanes(0, 8, 2)}
    %second = shufflevector <8 x i32> %wide, <8 x i32> poison, {_lanes(1, 8, 2)}
    %fours = add <4 x i32> %first, %second
    %result = add <4 x i32> %total, %fours
    """,
)
# By the feature that each needs, best first.
_BYTE_PRODUCTS = {
    "avx512vnni": _vnni(512),
    "avx512bw": _maddubs(512, "avx512.pmaddubs.w.512", "avx512.pmaddw.d.512"),
    "avxvnni": _vnni(256),
    "avx2": _maddubs(256, "avx2.pmadd.ub.sw", "avx2.pmadd.wd"),
    "ssse3": _maddubs(128, "ssse3.pmadd.ub.sw.128", "sse2.pmadd.wd"),
    "dotprod": _NEON_DOT,
}

# LLVM makes x86's pmaddwd of this, at any width.
_PORTABLE_PAIRS = Recipe(VECTOR_BITS, _products_in_pairs("%result", 32, 16))
_NEON_PAIRS = Recipe(
    128,
    f"""
    %left_low = shufflevector <8 x i16> %left, <8 x i16> poison, {_lanes(0, 4)}
    %right_low = shufflevector <8 x i16> %right, <8 x i16> poison, {_lanes(0, 4)}
    %left_high = shufflevector <8 x i16> %left, <8 x i16> poison, {_lanes(4, 8)}
    %right_high = shufflevector <8 x i16> %right, <8 x i16> poison, {_lanes(4, 8)}
    %low = call <4 x i32> @llvm.aarch64.neon.smull.v4i32(<4 x i16> %left_low, <4 x i16> %right_low)
    %high = call <4 x i32> @llvm.aarch64.neon.smull.v4i32(
        <4 x i16> %left_high, <4 x i16> %right_high)
    %result = call <4 x i32> @llvm.aarch64.neon.addp.v4i32(<4 x i32> %low, <4 x i32> %high)
    """,
)

# How many whole vectors the registers hold.
_REGISTERS = {"avx512f": 32, "avx2": 8, "neon": 8}
_FEWEST_REGISTERS = 4


def _define(name: str, lane_bits: dict[str, int], recipe: Recipe) -> str:
    """A function of whole vectors that gives 32-bit lanes. It follows the recipe for each piece."""
    bits = recipe.register_bits

    def vector(size: int, total: int = VECTOR_BITS) -> str:
        return f"<{total // size} x i{size}>"

    def parameters(total: int, suffix: str = "") -> str:
        return ", ".join(
            f"{vector(size, total)} %{each}{suffix}" for each, size in lane_bits.items()
        )

    lines, joined = [], "poison"
    for piece in range(VECTOR_BITS // bits):
        for each, size in lane_bits.items():
            lines.append(
                f"%{each}{piece} = call {vector(size, bits)} "
                f"@llvm.vector.extract({vector(size)} %{each}, i64 {piece * bits // size})"
            )
        lines += [
            f"%result{piece} = call {vector(32, bits)} "
            f"@{name}_piece({parameters(bits, str(piece))})",
            f"%joined{piece} = call {vector(32)} @llvm.vector.insert({vector(32)} {joined}, "
            f"{vector(32, bits)} %result{piece}, i64 {piece * bits // 32})",
        ]
        joined = f"%joined{piece}"
    body = "\n".join(lines)
    return f"""
    define internal {vector(32, bits)} @{name}_piece({parameters(bits)}) alwaysinline {{
        {recipe.text}
        ret {vector(32, bits)} %result
    }}
    define linkonce_odr {vector(32)} @{name}({parameters(VECTOR_BITS)}) alwaysinline {{
        {body}
        ret {vector(32)} {joined}
    }}
    """


def definitions_for(features: Set[str]) -> str:
    """As LLVM's text. The features are the CPU's, by LLVM's names."""
    byte_products = next((r for f, r in _BYTE_PRODUCTS.items() if f in features), _PORTABLE_BYTES)
    pairs = _NEON_PAIRS if "neon" in features else _PORTABLE_PAIRS
    registers = next((n for f, n in _REGISTERS.items() if f in features), _FEWEST_REGISTERS)
    return (
        _define(ADD_BYTE_PRODUCTS, {"total": 32, "left": 8, "right": 8}, byte_products)
        + _define(MULTIPLY_PAIRS, {"left": 16, "right": 16}, pairs)
        + f"define linkonce_odr i64 @{VECTOR_REGISTERS}() alwaysinline {{ ret i64 {registers} }}"
    )
