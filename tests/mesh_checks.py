"""What every mesh must be, judged by trimesh, and by libigl with exact predicates."""

import igl
import igl.copyleft.cgal
import numpy as np
import trimesh


def solid(mesh):
    """As a file would hold it: in float32, and with equal vertices merged."""
    found = trimesh.Trimesh(mesh.vertices.astype(np.float32), mesh.faces, process=False)
    assert len(np.unique(found.vertices, axis=0)) == len(mesh.vertices)
    assert found.is_watertight
    assert found.is_winding_consistent
    assert found.area_faces.min() > 0
    return found


def crossing_pairs(mesh):
    vertices, faces = np.array(mesh.vertices, float), np.array(mesh.faces, np.int64)
    return len(igl.copyleft.cgal.remesh_self_intersections(vertices, faces, detect_only=True)[2])


def distances_to(mesh, points):
    """Negative inside."""
    vertices, faces = np.array(mesh.vertices, float), np.array(mesh.faces, np.int64)
    points = np.array(points, float)
    signs = np.where(igl.winding_number(vertices, faces, points) > 0.5, -1, 1)
    return signs * igl.point_mesh_squared_distance(points, vertices, faces)[0] ** 0.5


def points_on(mesh, count=5000):
    """Faces are drawn alike whatever their area, so that small ones are tried too."""
    random = np.random.default_rng(0)
    corners = mesh.vertices[mesh.faces[random.integers(len(mesh.faces), size=count)]]
    return np.einsum("nk,nkd->nd", random.dirichlet((1, 1, 1), count), corners)
