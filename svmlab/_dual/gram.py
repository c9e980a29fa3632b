"""Work with Gram matrices that may be too large to hold, or may not be Gram matrices at all."""

import contextlib
from dataclasses import dataclass

import numpy as np

from svmlab._support.errors import InvalidKernelError
from svmlab._support.points import Points
from svmlab._support.record import Floats, Indices
from svmlab.kernels import Kernel, Linear, Precomputed

BLOCK_VALUES = 1 << 18
ROW_PADDING = 16  # the compiled loops read up to so many entries at once
FULLY_CHECKED_POINTS = 1_000
# Far above rounding error, which is all that a valid kernel shows.
NEGLIGIBLE = 1e-9


@dataclass(frozen=True, eq=False, repr=False)
class Lookup(Kernel):
    """A kernel on row numbers, which stand for points that are not rows of a dense matrix.

    With it the solvers need to know nothing of sparse matrices, strings or Gram matrices.
    """

    kernel: Kernel
    items: Points

    def __repr__(self) -> str:
        return repr(self.kernel)

    def _gram(self, X: Floats, Z: Floats) -> Floats:
        if isinstance(self.kernel, Precomputed):
            return np.asarray(self.items[np.ix_(_rows(X), _rows(Z))])
        return self.kernel._gram(self.items[_rows(X)], self.items[_rows(Z)])

    def _diagonal(self, X: Floats) -> Floats:
        if isinstance(self.kernel, Precomputed):
            return np.asarray(self.items.diagonal()[_rows(X)])
        return self.kernel._diagonal(self.items[_rows(X)])

    def _sums(self, X: Floats, centres: Floats, weights: Floats) -> Floats:
        if isinstance(self.kernel, Precomputed):
            return super()._sums(X, centres, weights)
        if isinstance(self.kernel, Linear):  # scoring every row costs less than copying some
            return self.kernel._sums(self.items, self.items[_rows(centres)], weights)[_rows(X)]
        return self.kernel._sums(self.items[_rows(X)], self.items[_rows(centres)], weights)

    @property
    def _known_valid(self) -> bool:
        return self.kernel._known_valid


def _rows(numbers: Floats) -> Indices:
    return numbers[:, 0].astype(np.intp)


def padded_gram(kernel: Kernel, points: Floats) -> Floats:
    """Return the Gram matrix, with zeros to make each row a multiple of `ROW_PADDING` long."""
    count = len(points)
    K = np.zeros((count, -(-count // ROW_PADDING) * ROW_PADDING))
    rows = max(BLOCK_VALUES // count, count // 16, 1)
    for start in range(0, count, rows):
        K[start : start + rows, :count] = kernel._gram(points[start : start + rows], points)
    return K


def checked_rows(count: int) -> Indices:
    """Return the points on which a caller's kernel is tested: all, or a seeded sample of many."""
    if count <= FULLY_CHECKED_POINTS:
        return np.arange(count)
    return np.random.default_rng(0).choice(count, FULLY_CHECKED_POINTS, replace=False)


def check_kernel(kernel: Kernel, X: Floats) -> None:
    if kernel._known_valid:
        return
    X = X[checked_rows(len(X))]
    K = kernel._gram(X, X)
    check_gram(K)
    # Solvers and predictions ask for rectangular pieces, which must agree with the whole.
    rows, columns = slice(len(X) // 2, None), slice(max(1, len(X) // 3))
    difference = np.abs(kernel._gram(X[rows], X[columns]) - K[rows, columns]).max()
    if difference > NEGLIGIBLE * np.abs(K).max():
        raise InvalidKernelError(
            f"The kernel's value for a pair of points changed by {difference:.3g} when other rows "
            "were left out. Entry (i, j) of k(X, Z) must depend on X[i] and Z[j] alone."
        )


def check_gram(K: Floats) -> None:
    """Raise unless `K` is symmetric and positive semidefinite, to within rounding."""
    asymmetry, rounding = np.abs(K - K.T), max(NEGLIGIBLE * np.abs(K).max(), 1e-300)
    if asymmetry.max() > rounding:
        i, j = np.unravel_index(asymmetry.argmax(), K.shape)
        raise InvalidKernelError(
            f"The kernel is not symmetric: for two of the points, k(x, z) = {K[i, j]:.9g} but "
            f"k(z, x) = {K[j, i]:.9g}. Use a function that treats its arguments alike."
        )
    with contextlib.suppress(np.linalg.LinAlgError):  # ten times quicker, when all is well
        np.linalg.cholesky(K + rounding * np.eye(len(K)))
        return
    eigenvalues = np.linalg.eigvalsh(K)
    if eigenvalues[0] < -NEGLIGIBLE * max(eigenvalues[-1], 0):
        raise InvalidKernelError(
            "The kernel is not positive semidefinite: its Gram matrix has the negative eigenvalue "
            f"{eigenvalues[0]:.3g} (the largest is {eigenvalues[-1]:.3g}). Build it from sums and "
            "products of valid kernels, in float64. A distance is not a kernel."
        )
