"""Where to start a fit, given the solution at a smaller C."""

import numpy as np

from svmlab._support.record import Floats

# A start that overshoots the solution by more would leave its larger rounding errors in the scores.
LARGEST_GROWTH = 16


def warm_start(
    beta: Floats, scores: Floats, bounds: Floats, last_C: float, C: float
) -> tuple[Floats, Floats]:
    """Return β and its scores. If most multipliers were at C, they all grow with it.

    `bounds` holds the nonzero bound of each βᵢ at C = 1.
    """
    bounded, growth = beta == last_C * bounds, C / last_C
    if growth > LARGEST_GROWTH or 2 * (bounded & (beta != 0)).sum() <= (beta != 0).sum():
        return beta, scores
    # Rounding must not carry a multiplier past its bound, or leave it just short.
    stops = bounded | (np.abs(growth * beta) > np.abs(C * bounds))
    return stops * C * bounds + ~stops * growth * beta, growth * scores
