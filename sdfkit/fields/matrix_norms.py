"""The spectral norm of many small matrices, in closed form, which is far quicker than LAPACK."""

import numpy as np

from ..lang.aliases import FloatArray


def spectral_norms(matrices: FloatArray) -> FloatArray:
    """The most by which each matrix, of up to 3 rows, stretches a length.

    That is the root of the largest eigenvalue of M M^T, by Smith's formula (1961).
    """
    rows = [np.moveaxis(row, -1, 0) for row in np.moveaxis(matrices, -2, 0)]
    if len(rows) == 1:
        return np.linalg.norm(rows[0], axis=0)
    rows += [np.zeros_like(rows[0])] * (3 - len(rows))
    pairs = (0, 0), (1, 1), (2, 2), (1, 2), (0, 2), (0, 1)
    a, b, c, bc, ac, ab = ((rows[i] * rows[j]).sum(axis=0) for i, j in pairs)
    mean = (a + b + c) / 3
    a, b, c = a - mean, b - mean, c - mean
    spread = np.sqrt((a * a + b * b + c * c + 2 * (bc * bc + ac * ac + ab * ab)) / 6)
    determinant = a * b * c + 2 * bc * ac * ab - a * bc * bc - b * ac * ac - c * ab * ab
    cosine = determinant / np.maximum(2 * spread**3, np.finfo(float).tiny)
    return np.sqrt(mean + 2 * spread * np.cos(np.arccos(cosine.clip(-1, 1)) / 3))
