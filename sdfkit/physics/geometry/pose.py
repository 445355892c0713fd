"""`Pose`: a rigid transform in 3D."""

from typing import NamedTuple

import numpy as np

from ...kernels import Array, padded


class Pose(NamedTuple):
    rotation: Array  # 3 x 3
    translation: Array

    def compose(self, inner: "Pose") -> "Pose":
        """The pose that applies `inner` first, and then this one."""
        return Pose(
            self.rotation @ inner.rotation, self.translation + self.rotation @ inner.translation
        )

    def inverse(self) -> "Pose":
        return Pose(self.rotation.T, -self.translation @ self.rotation)


IDENTITY = Pose(np.eye(3), np.zeros(3))


def rotation_in_3d(matrix: Array) -> Array:
    """A 2D rotation matrix becomes one about z. A 3D one is copied."""
    whole, dim = np.zeros((*matrix.shape[:-2], 3, 3)), matrix.shape[-1]
    whole[..., 2, 2], whole[..., :dim, :dim] = 1, matrix
    return whole


def as_mat(matrix: Array) -> Array:
    """A 3 x 3 matrix in the layout of a record's `Mat` field: three padded columns."""
    return padded(np.swapaxes(matrix, -1, -2))
