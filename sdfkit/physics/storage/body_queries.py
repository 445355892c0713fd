"""`BodyQueries`: the compiled SDF queries and the proxy spheres that the bodies' rows point to."""

from collections import Counter
from typing import Any

from ...kernels import Array, FormulaHandle, allocate, extended
from ...lang.inputs import Settings
from ..geometry.collision_geometry import CollisionGeometry
from ..geometry.proxy_spheres import Sphere, proxy_spheres
from ..geometry.sdf_queries import SDF_QUERIES, SDFQuery


class BodyQueries:
    """Each is made on first use, once for all the bodies that share a geometry."""

    def __init__(self) -> None:
        self.proxy_spheres = allocate(Sphere, 0)
        self.handles: dict[tuple[CollisionGeometry, SDFQuery], FormulaHandle] = {}
        self.users: Counter[CollisionGeometry] = Counter()
        self._proxy_starts: dict[CollisionGeometry, int] = {}

    def release(self, geometry: CollisionGeometry) -> None:
        """For one of its users. A collider that is replaced on each frame must not pile up."""
        self.users[geometry] -= 1
        if not self.users[geometry]:
            del self.users[geometry]
            self._proxy_starts.pop(geometry, None)
            self.free_handles(geometry)

    def free_handles(self, geometry: CollisionGeometry) -> None:
        for query in SDF_QUERIES:
            self.handles.pop((geometry, query), None)

    def address(self, geometry: CollisionGeometry, query: SDFQuery, settings: Settings) -> int:
        if (geometry, query) not in self.handles:
            field = geometry.field
            formula, inputs = field.stand_in.derived(query.compile), geometry.settings(settings)
            self.handles[geometry, query] = FormulaHandle(formula, field.linked(inputs))
        return self.handles[geometry, query].address

    def bind_proxy_spheres(
        self, row: Array, geometry: CollisionGeometry, settings: Settings
    ) -> None:
        proxies = geometry.cached(proxy_spheres, settings)
        count = len(proxies.spheres)
        if geometry not in self._proxy_starts:
            self._proxy_starts[geometry] = len(self.proxy_spheres)
            self.proxy_spheres = extended(self.proxy_spheres, count)
            self.proxy_spheres[-count:] = proxies.spheres
        row["proxy_error"], row["proxy_min_radius"] = proxies.error, proxies.min_radius
        row["proxy_start"] = self._proxy_starts[geometry]
        row["proxy_count"] = min(count, len(self.proxy_spheres) - row["proxy_start"])

    def __getstate__(self) -> dict[str, Any]:
        """A copy makes handles of its own."""
        return {**vars(self), "handles": {}}
