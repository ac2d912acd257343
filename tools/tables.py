"""Fits the polynomials behind the core's elementary functions.

Run from the repository's root, it adds to the core's tables and to the reference values that the
tests check them against. Released values depend on every bit of those, so it only ever appends:
a new table goes last. CI runs it, and fails if it has anything to add.
"""

import random
import struct
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from mpmath import mp, mpf

TABLES = Path("crates/parlcg-core/src/math/tables.rs")
QUANTILES = Path("tests/data/quantiles.txt")
PIECES_PER_OCTAVE = 16

mp.dps = 50


@dataclass(frozen=True)
class Format:
    """A float type and the number of terms that its polynomials need."""

    bits: int
    digits: int
    normal: int
    logarithm: int
    exp: int
    atanh: int
    sine: int
    cosine: int

    def literal(self, x: mpf) -> str:
        """The shortest decimal for the value of this type that is nearest to x."""
        with mp.workprec(self.digits):
            nearest = float(+x)
        if self.bits == 64:
            return repr(nearest)
        decimals = (f"{nearest:.{places}e}" for places in range(9))
        packed = struct.pack("f", nearest)
        return next(text for text in decimals if struct.pack("f", float(text)) == packed)


FORMATS = [
    Format(32, 24, normal=4, logarithm=9, exp=5, atanh=3, sine=3, cosine=4),
    Format(64, 53, normal=8, logarithm=20, exp=10, atanh=7, sine=6, cosine=7),
]


def normal_quantile(p: mpf) -> mpf:
    """The inverse of the normal distribution function."""
    return mp.sqrt(2) * mp.erfinv(2 * p - 1)


def fit(function: Callable[[mpf], mpf], low: mpf, high: mpf, terms: int) -> list[mpf]:
    """The polynomial through the Chebyshev nodes of an interval, lowest degree first."""
    cosines = (mp.cospi((k + mpf(0.5)) / terms) for k in range(terms))
    nodes = [(low + high + (high - low) * cosine) / 2 for cosine in cosines]
    powers = mp.matrix([[x**degree for degree in range(terms)] for x in nodes])
    return list(mp.lu_solve(powers, mp.matrix([function(x) for x in nodes])))


def normal_piece(octave: int, piece: int, terms: int) -> list[mpf]:
    """The lower tail at p = (1 + (piece + 1/2)/16 + x) / 2^(octave + 2), as a polynomial in x."""
    reach = mpf(0.5) / PIECES_PER_OCTAVE
    middle = 1 + (2 * piece + 1) * reach
    return fit(lambda x: normal_quantile(mp.ldexp(middle + x, -octave - 2)), -reach, reach, terms)


def normal_pieces(form: Format) -> Iterator[list[mpf]]:
    """Every piece, from the centre outwards."""
    # Words whose tail rounds up to 1/2 get the quantile of the middle one, so none gives zero.
    middle = normal_quantile(mpf(0.5) - mp.ldexp(1, -form.digits - 3))
    yield [middle] + [mpf(0)] * (form.normal - 1)
    for octave in range(form.bits):
        for piece in reversed(range(PIECES_PER_OCTAVE)):
            yield normal_piece(octave, piece, form.normal)


def logarithm(form: Format) -> list[mpf]:
    """(ln(1 + f) - f) / f^2, for 1 + f from the root of 1/2 to the root of 2."""
    low, high = mp.sqrt(0.5) - 1, mp.sqrt(2) - 1
    return fit(lambda f: (mp.log1p(f) - f) / f**2, low, high, form.logarithm)


def exp(form: Format) -> list[mpf]:
    """(e^r - 1 - r) / r^2, for r within half of ln 2."""
    reach = mp.ln2 / 2
    return fit(lambda r: mp.hyp1f1(1, 3, r) / 2, -reach, reach, form.exp)


def ln_2_parts(form: Format) -> list[mpf]:
    """The leading bits of ln 2, so few that a product with any exponent is exact, and the rest."""
    with mp.workprec(form.digits - 12):
        leading = +mp.ln2
    return [leading, mp.ln2 - leading]


def atanh(form: Format) -> list[mpf]:
    """2 (atanh(s) - s) / s^3 as a polynomial in s^2, where (1 + s)/(1 - s) is up to root 2."""
    reach = (mp.sqrt(2) - 1) / (mp.sqrt(2) + 1)
    return fit(lambda z: 2 * mp.hyp2f1(1, 1.5, 2.5, z) / 3, mpf(0), reach**2, form.atanh)


def stirling_errors() -> list[mpf]:
    """What Stirling's formula lacks of ln Gamma(x), for the whole x at which its series is poor."""
    stirling = [(x - 0.5) * mp.log(x) - x + mp.log(2 * mp.pi) / 2 for x in range(1, 16)]
    return [mp.loggamma(x) - formula for x, formula in enumerate(stirling, start=1)]


def sine(form: Format) -> list[mpf]:
    """(sin(r) - r) / r^3 as a polynomial in r^2, for r within a quarter of pi."""
    return fit(lambda z: -mp.hyp1f2(1, 2, 2.5, -z / 4) / 6, mpf(0), mp.pi**2 / 16, form.sine)


def cosine(form: Format) -> list[mpf]:
    """(cos(r) - 1) / r^2, in the same way."""
    reach = mp.pi**2 / 16
    return fit(lambda z: -mp.hyp1f2(1, 1.5, 2, -z / 4) / 2, mpf(0), reach, form.cosine)


def half_pi_parts(form: Format) -> list[mpf]:
    """Three so short that their products with a count of quadrants are exact, and the rest."""
    rest, parts, bits = mp.pi / 2, [], {32: 16, 64: 33}[form.bits]
    for place in (1, 2, 3):
        parts.append(mp.ldexp(mp.nint(mp.ldexp(rest, place * bits - 1)), 1 - place * bits))
        rest -= parts[-1]
    return [*parts, rest]


def atanh_tail() -> list[mpf]:
    """2 (atanh(s) - s - s^3 / 3) / s^5 as a polynomial in s^2, a little beyond the s of `atanh`."""
    return fit(lambda z: 2 * mp.hyp2f1(1, 2.5, 3.5, z) / 5, mpf(0), mpf("0.02944"), 8)


def short_log2() -> list[mpf]:
    """log2((1 + s)/(1 - s)) / s as a polynomial in s^2, as exact as a power of `f32` needs."""
    return fit(lambda z: 2 * mp.hyp2f1(1, 0.5, 1.5, z) / mp.ln2, mpf(0), mpf("0.02944"), 5)


def short_exp2() -> list[mpf]:
    """2^r for r within a half, in the same way."""
    return fit(lambda r: mp.power(2, r), mpf(-0.5), mpf(0.5), 7)


def two_over_pi_lines() -> Iterator[str]:
    """Its words from the whole part on, as far as the greatest float needs them."""
    count = 20
    with mp.workprec(64 * (count + 1)):
        bits = int(mp.ldexp(2 / mp.pi, 64 * (count - 1)))
    yield f"\npub static TWO_OVER_PI: [u64; {count}] = ["
    yield from (f"    0x{(bits >> 64 * at) % 2**64:016X}," for at in reversed(range(count)))
    yield "];"


def array_lines(name: str, form: Format, numbers: list[mpf]) -> Iterator[str]:
    """The Rust source of one short table."""
    yield f"\npub const {name}_F{form.bits}: [f{form.bits}; {len(numbers)}] = ["
    yield from (f"    {form.literal(x)}," for x in numbers)
    yield "];"


def table_lines() -> Iterator[str]:
    """The Rust source of the tables."""
    yield "// @generated by tools/tables.py. Released values depend on every bit; do not edit."
    yield "#![allow(clippy::approx_constant, clippy::excessive_precision)]\n"
    yield "/// Keeps each piece within one cache line."
    yield "#[repr(C, align(64))]\npub struct Aligned<T>(pub T);"
    for form in FORMATS:
        kind = f"f{form.bits}"
        pieces = list(normal_pieces(form))
        array = f"[[{kind}; {form.normal}]; {len(pieces)}]"
        yield f"\npub static NORMAL_F{form.bits}: Aligned<{array}> = Aligned(["
        yield from (f"    [{', '.join(map(form.literal, piece))}]," for piece in pieces)
        yield "]);"
        yield from array_lines("LOGARITHM", form, logarithm(form))
    for form in FORMATS:
        yield from array_lines("EXP", form, exp(form))
        yield from array_lines("LN_2_PARTS", form, ln_2_parts(form))
    for form in FORMATS:
        yield from array_lines("ATANH", form, atanh(form))
    yield from array_lines("STIRLING_ERRORS", FORMATS[-1], stirling_errors())
    for form in FORMATS:
        yield from array_lines("SINE", form, sine(form))
        yield from array_lines("COSINE", form, cosine(form))
        yield from array_lines("HALF_PI_PARTS", form, half_pi_parts(form))
    yield from array_lines("ATANH_TAIL", FORMATS[-1], atanh_tail())
    yield from array_lines("SHORT_LOG2", FORMATS[-1], short_log2())
    yield from array_lines("SHORT_EXP2", FORMATS[-1], short_exp2())
    yield from two_over_pi_lines()


def probe_words() -> list[int]:
    """64-bit words at the ends, at the centre, and in every piece of both tails."""
    chance = random.Random(0)
    lower = set(range(32)) | {2**63 - 2**k + d for k in range(1, 59) for d in (-1, 0, 1)}
    for shift in range(59):
        for piece in range(PIECES_PER_OCTAVE, 2 * PIECES_PER_OCTAVE):
            # A fit is at its worst at the ends of its piece, and the worst fits are the likeliest.
            start = piece << shift
            lower.add(start + int(chance.random() * 2**shift))
            if shift > 52:
                lower |= {start, start - 1}
    return sorted(word if n % 2 else 2**64 - 1 - word for n, word in enumerate(sorted(lower)))


def quantile_lines() -> Iterator[str]:
    """Reference values that owe nothing to the fits."""
    yield "# @generated by tools/tables.py, with mpmath at 50 digits."
    yield "# A u64 word u, then the normal and exponential quantiles of (u + 1/2) / 2^64."
    for word in sorted({0, 2**63 - 1, 2**63, 2**64 - 1, *probe_words()}):
        p = mp.ldexp(word + mpf(0.5), -64)
        yield f"{word} {float(normal_quantile(p))!r} {float(-mp.log1p(-p))!r}"


def extend(path: Path, lines: Iterator[str]) -> None:
    """Writes `lines` to a file that holds the first of them, and nothing else."""
    text = "\n".join(lines) + "\n"
    if not text.startswith(path.read_text(encoding="utf-8")):
        sys.exit(f"{path} would change, and values with it: add a table of a new name instead")
    path.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    extend(TABLES, table_lines())
    extend(QUANTILES, quantile_lines())
