"""Evaluate the built-in kernels, eight points against four centres at a time."""

import math

import numpy as np

from svmlab._solvers.compiled.lanes import (
    WIDTH,
    Lanes,
    compiled,
    inlined,
    load,
    maximum,
    power_of_two,
    repeat,
    store,
)
from svmlab._support.record import Floats

POLYNOMIAL, GAUSSIAN, LAPLACIAN, EXP_OF_PRODUCT = range(4)
Formula = tuple[int, float, float, int]  # kind, γ, coef0, degree
Four = tuple[Lanes, Lanes, Lanes, Lanes]

_TAYLOR = tuple(1 / math.factorial(n) for n in range(13))
_LOG2_HIGH, _LOG2_LOW = 0.6931471803691238, 1.9082149292705877e-10
# Adding this rounds to a whole number n, and leaves the exponent bits of 2ⁿ at the low end.
_ROUNDER = 1.5 * 2.0**52 + 1023


@inlined
def _split(x: Lanes) -> tuple[Lanes, Lanes]:
    """Return 2ⁿ and r, with exp(x) = 2ⁿ exp(r) and |r| ≤ (log 2)/2, for x ≤ 0."""
    x = maximum(x, -300.0)  # smaller results would lead to slow subnormal numbers
    rounded = x * (1 / math.log(2)) + _ROUNDER
    n = rounded - _ROUNDER
    return power_of_two(rounded), x + n * -_LOG2_HIGH + n * -_LOG2_LOW


@inlined
def _exp(x: Lanes) -> Lanes:
    scale, r = _split(x)
    # Taylor's series, grouped so that its parts can be worked out at the same time.
    c, square = _TAYLOR, r * r
    fourth = square * square
    low = (r * c[3] + c[2]) * square + r
    middle = (r * c[7] + c[6]) * square + (r * c[5] + c[4])
    high = fourth * c[12] + (r * c[11] + c[10]) * square + (r * c[9] + c[8])
    return ((high * fourth + middle) * fourth + low) * scale + scale


@inlined
def _four_columns(formula: Formula, tiles: Floats, tile: int, centres: Floats, first: int) -> Four:
    kind, gamma, coef0, degree = formula
    last, features = np.uintp(len(centres) - 1), np.uintp(centres.shape[1])
    i, j = np.uintp(first), min(np.uintp(first + 1), last)
    k, m = min(np.uintp(first + 2), last), min(np.uintp(first + 3), last)
    start = tile * centres.shape[1] * WIDTH
    a = b = c = d = repeat(0.0)
    if kind == GAUSSIAN:
        for f in range(features):
            x = load(tiles, start + np.intp(f) * WIDTH)
            p, q, r, s = x - centres[i, f], x - centres[j, f], x - centres[k, f], x - centres[m, f]
            a, b, c, d = a + p * p, b + q * q, c + r * r, d + s * s
    elif kind == LAPLACIAN:
        for f in range(features):
            x = load(tiles, start + np.intp(f) * WIDTH)
            p, q, r, s = x - centres[i, f], x - centres[j, f], x - centres[k, f], x - centres[m, f]
            a, b = a + maximum(p, 0.0 - p), b + maximum(q, 0.0 - q)
            c, d = c + maximum(r, 0.0 - r), d + maximum(s, 0.0 - s)
    else:
        for f in range(features):
            x = load(tiles, start + np.intp(f) * WIDTH)
            a, b = a + x * centres[i, f], b + x * centres[j, f]
            c, d = c + x * centres[k, f], d + x * centres[m, f]
    if kind == POLYNOMIAL:
        p, q, r, s = a * gamma + coef0, b * gamma + coef0, c * gamma + coef0, d * gamma + coef0
        a, b, c, d = p, q, r, s
        for _ in range(degree - 1):
            a, b, c, d = a * p, b * q, c * r, d * s
        return a, b, c, d
    return _exp(a * -gamma), _exp(b * -gamma), _exp(c * -gamma), _exp(d * -gamma)


@compiled
def tiled(points: Floats) -> Floats:
    """Regroup points as [tile, feature, lane], filling the last tile with copies of the last."""
    count, features = points.shape
    tiles = np.empty(((count + WIDTH - 1) // WIDTH, features, WIDTH))
    for i in range(len(tiles) * WIDTH):
        for f in range(features):
            tiles[i // WIDTH, f, i % WIDTH] = points[min(i, count - 1), f]
    return tiles


@compiled
def lifted(points: Floats, as_centres: bool) -> tuple[Floats, float]:
    """Return (x, ‖x‖², 1), or (−2z, 1, ‖z‖²), whose product is ‖x − z‖²; and the largest ‖x‖²."""
    count, features = points.shape
    out, longest = np.ones((count, features + 2)), 0.0
    for i in range(count):
        length = 0.0
        for f in range(features):
            out[i, f] = -2 * points[i, f] if as_centres else points[i, f]
            length += points[i, f] ** 2
        out[i, features + as_centres], longest = length, max(longest, length)
    return out, longest


@compiled
def weighted_sums(
    formula: Formula, tiles: Floats, centres: Floats, weights: Floats, out: Floats
) -> None:
    """Set out[i] to Σⱼ weights[j] k(point i, centres[j]). `out` has WIDTH entries for each tile."""
    padded = np.zeros(len(weights) + 3)
    for j in range(len(weights)):
        padded[j] = weights[j]
    for tile in range(len(tiles)):
        total = repeat(0.0)
        for j in range(0, len(centres), 4):
            a, b, c, d = _four_columns(formula, tiles, tile, centres, j)
            total = total + (
                a * padded[j] + b * padded[j + 1] + c * padded[j + 2] + d * padded[j + 3]
            )
        store(out, tile * WIDTH, total)


@compiled
def gram_rows(
    formula: Formula, tiles: Floats, points: Floats, start: int, stop: int, out: Floats
) -> None:
    """Fill whole rows. With few features, a value costs less to work out again than to mirror."""
    width, last, centres = out.shape[1], stop - 1, points[:stop]
    for j in range(start, stop, 4):
        for tile in range(len(tiles)):
            a, b, c, d = _four_columns(formula, tiles, tile, centres, j)
            store(out, j * width + tile * WIDTH, a)
            store(out, min(j + 1, last) * width + tile * WIDTH, b)
            store(out, min(j + 2, last) * width + tile * WIDTH, c)
            store(out, min(j + 3, last) * width + tile * WIDTH, d)


@compiled
def gram_band(formula: Formula, tiles: Floats, points: Floats, band: int, out: Floats) -> None:
    """Fill one tile's rows of the Gram matrix up to the diagonal, and their mirror image."""
    first, width = band * WIDTH, out.shape[1]
    rows = min(WIDTH, len(points) - first)
    square = np.empty((WIDTH, WIDTH))
    for tile in range(band + 1):
        for j in range(0, WIDTH, 4):
            a, b, c, d = _four_columns(
                formula, tiles, tile, points, min(first + j, len(points) - 1)
            )
            store(square, j * WIDTH, a)
            store(square, (j + 1) * WIDTH, b)
            store(square, (j + 2) * WIDTH, c)
            store(square, (j + 3) * WIDTH, d)
        for j in range(rows):
            store(out, (first + j) * width + tile * WIDTH, load(square, j * WIDTH))
        if tile < band:
            for i in range(WIDTH):
                row = out[tile * WIDTH + i, first:]
                for j in range(WIDTH):
                    row[j] = square[j, i]


@compiled
def gram_bands(
    formula: Formula, tiles: Floats, points: Floats, start: int, stop: int, out: Floats
) -> None:
    """Fill bands from both ends, so that every index from 0 to half the tiles is equal work."""
    for band in range(start, stop):
        gram_band(formula, tiles, points, band, out)
        if len(tiles) - 1 - band > band:
            gram_band(formula, tiles, points, len(tiles) - 1 - band, out)
