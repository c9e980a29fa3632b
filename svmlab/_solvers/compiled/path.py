"""Solve a small problem for one C after another, in a single compiled call.

Between two such fits, Python would take half as long as SMO does, and keep other threads waiting.
An answer that is not plainly optimal is only a start for the ordinary solver.
"""

import numpy as np

from svmlab._dual.certificate import WARNING_FLOOR, Decision, resolution_of
from svmlab._dual.problem import DUST, ROUNDING, DualProblem, Iterate
from svmlab._solvers.compiled.lanes import compiled
from svmlab._solvers.compiled.smo import DIRECT_POINTS, LONGEST_RUN
from svmlab._solvers.compiled.smo_loops import descend_shrinking, residual_limits
from svmlab._solvers.warm_start import warm_start
from svmlab._support.record import Floats

LEAST_SPREAD = 1e-6  # of the scores; with less, w may be 0
_warm_start = compiled(warm_start)


def attempts(unit: DualProblem, Cs: Floats, tol: float) -> list[Decision | Iterate]:
    """Try the rising `Cs` until one proves hard. `unit` is the problem at C = 1."""
    if unit.gram is None or len(unit) > DIRECT_POINTS:
        return []
    found = _solve_each(unit.gram, unit.signs, unit.low, unit.high, unit.largest_entry, Cs, tol)
    return [
        Decision(beta, b, resolution_of(floor)) if is_optimal else Iterate(beta, scores)
        for beta, scores, b, floor, is_optimal in found
    ]


@compiled
def _solve_each(
    K: Floats,
    y: Floats,
    unit_low: Floats,
    unit_high: Floats,
    largest: float,
    Cs: Floats,
    tol: float,
) -> list[tuple[Floats, Floats, float, float, bool]]:
    found = []
    beta, scores = np.zeros(len(y)), np.zeros(len(y))
    for k, C in enumerate(Cs):
        if np.isinf(C):
            break
        if k:
            beta, scores = _warm_start(beta.copy(), scores, unit_low + unit_high, Cs[k - 1], C)
        state = beta, y - scores, C * unit_low, C * unit_high
        descend_shrinking(K, *state, tol, LONGEST_RUN)
        top, bottom = residual_limits(*state)
        scores, total, excess, most = y - state[1], 0.0, 0.0, 0.0
        highest, lowest, least_room = -np.inf, np.inf, np.inf
        for i, own in enumerate(beta):
            total, excess, most = total + abs(own), excess + own, max(most, abs(own))
            highest, lowest = max(highest, scores[i]), min(lowest, scores[i])
            room = min(own - state[2][i], state[3][i] - own)
            least_room = min(least_room, room) if room > 0 else least_room

        # These are the tests of `smo.solve` and `certify`.
        floor, gap, spread = ROUNDING * (largest * total + 1), top - bottom, highest - lowest
        is_sound = (
            gap <= tol and abs(excess) <= tol * most and floor <= min(tol / 100, WARNING_FLOOR)
        )
        is_plain = spread > LEAST_SPREAD and gap <= tol * spread and least_room > DUST * most
        found.append((beta, scores, (top + bottom) / 2, floor, is_sound and is_plain))
        if not is_sound:
            break
    return found
