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
        self._proxy_spans: dict[CollisionGeometry, range] = {}
        self._free_spans: list[range] = []

    def release(self, geometry: CollisionGeometry) -> None:
        """For one of its users. A collider that is replaced on each frame must not pile up."""
        self.users[geometry] -= 1
        if not self.users[geometry]:
            del self.users[geometry]
            self.forget(geometry)

    def forget(self, geometry: CollisionGeometry) -> None:
        if (span := self._proxy_spans.pop(geometry, None)) is not None:
            self._free_spans.append(span)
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
        if geometry not in self._proxy_spans:
            span = self._proxy_spans[geometry] = self._claim(count)
            self.proxy_spheres[span.start : span.start + count] = proxies.spheres
        row["proxy_error"], row["proxy_min_radius"] = proxies.error, proxies.min_radius
        row["proxy_start"], row["proxy_count"] = self._proxy_spans[geometry].start, count

    def _claim(self, count: int) -> range:
        """Room for this many spheres. A body that changes on each frame takes its own again."""
        for span in self._free_spans:
            if len(span) >= count:
                self._free_spans.remove(span)
                return span
        self.proxy_spheres = extended(self.proxy_spheres, count)
        return range(len(self.proxy_spheres) - count, len(self.proxy_spheres))

    def __getstate__(self) -> dict[str, Any]:
        """A copy makes handles of its own."""
        return {**vars(self), "handles": {}}
