"""What can be drawn: `Scene`, with its lights and layers."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any

from ..fields.arguments import checked
from ..lang import hints
from ..lang.value import is_symbolic
from ..shape import Shape
from ..support.colors import parse_color
from ..support.memo import Memoizing
from .camera import Camera


def _check(record: Any, colors: Sequence[str], **numbers: Any) -> None:
    """Replace the fields that are set by their checked forms. A colour may be a formula."""
    owner = type(record).__name__
    for name in (*colors, *numbers):
        given = getattr(record, name)
        if given is None or (name in colors and (callable(given) or isinstance(given, bool))):
            continue
        if name in colors and not is_symbolic(given):
            given = parse_color(given, f"{owner}: {name}")
        object.__setattr__(record, name, checked(owner, name, numbers.get(name, hints.Vec3), given))


@dataclass(frozen=True, eq=False)
class Light:
    """A far light that shines from the side `direction` points to, or a lamp at `position`.

    Intensity 1 shows a white surface that faces it as white; for a lamp, at distance 1.
    `softness` is its apparent radius, in radians.
    """

    direction: Any = None
    _: KW_ONLY
    position: Any = None
    color: Any = "white"
    intensity: Any = 1.0
    softness: Any = 0.12
    shadows: bool = True

    def __post_init__(self) -> None:
        if (self.direction is None) == (self.position is None):
            raise ValueError("Light: give either a direction or a position")
        sizes = {"intensity": hints.Size, "softness": hints.Size}
        _check(self, ["color"], direction=hints.Vec3, position=hints.Vec3, **sizes)


@dataclass(frozen=True, eq=False)
class Layer:
    """A 2D shape and how to draw it. Widths are in the shape's own units.

    `fill` is True for the shape's own colours, and False for none. Like `stroke`, it may also be
    a colour, or a formula from the point to one.
    """

    shape: Shape
    _: KW_ONLY
    fill: Any = True
    stroke: Any = None
    stroke_width: Any = 0.02
    glow: Any = None
    glow_width: Any = 0.1
    shadow: Any = None
    shadow_offset: Any = (0.02, -0.03)
    shadow_blur: Any = 0.06
    opacity: Any = 1.0

    def __post_init__(self) -> None:
        if not isinstance(self.shape, Shape) or self.shape.dim != 2:
            raise ValueError(f"Layer: shape must be a 2D shape, got {self.shape!r}")
        sizes = dict.fromkeys(("stroke_width", "glow_width", "shadow_blur", "opacity"), hints.Size)
        _check(self, ["fill", "stroke", "glow", "shadow"], shadow_offset=hints.Vec2, **sizes)


Flat = Layer | Callable[..., Any]


@dataclass(frozen=True, eq=False)
class Scene(Memoizing):
    """A subject with its surroundings.

    The subject is a 3D shape or world, or a stack of 2D shapes, `Layer`s, pixel formulas and
    a world, from the bottom up. `overlays` is such a stack, fixed to the picture, whose shorter
    side spans -1 to 1.

    In 3D, `sky` is a colour or a formula from a direction to one, and it lights the scene too.
    `ground` is True for a floor that shows only shadows, False for none, or a colour or a formula
    from the point to one. `fog` is the distance at which half of the light is lost.
    """

    subject: Any
    _: KW_ONLY
    camera: Camera | None = None
    lights: Sequence[Light] | None = None
    background: Any = None
    sky: Any = None
    ground: Any = None
    fog: Any = None
    overlays: Any = ()

    def __post_init__(self) -> None:
        if self.camera is not None and not isinstance(self.camera, Camera):
            raise TypeError(f"Scene: camera must be a Camera, got {self.camera!r}")
        if self.lights is not None and not all(isinstance(each, Light) for each in self.lights):
            raise TypeError(f"Scene: lights must be a list of Lights, got {self.lights!r}")
        _check(self, ["background", "sky", "ground"], fog=hints.Size)
        object.__setattr__(self, "overlays", _stack(self.overlays))
        if self.solid is None and not (_is_world(self.subject) and self.subject.dim == 3):
            object.__setattr__(self, "subject", _stack(self.subject))
        flat = [*self.overlays, *(self.subject if isinstance(self.subject, tuple) else ())]
        if [each for each in flat if _is_world(each)] not in ([], [self.world]) or (
            self.world in flat and self.world.dim == 3
        ):
            raise ValueError("Scene: a 3D world is a subject alone, and a 2D one is a layer of it")

    @property
    def _subjects(self) -> tuple[Any, ...]:
        return self.subject if isinstance(self.subject, tuple) else (self.subject,)

    @cached_property
    def world(self) -> Any:
        """The physics world in the subject, if there is one."""
        return next(filter(_is_world, self._subjects), None)

    @cached_property
    def solid(self) -> Shape | None:
        """The subject, if it is a 3D shape."""
        is_solid = isinstance(self.subject, Shape) and self.subject.dim == 3
        return self.subject if is_solid else None

    @property
    def shapes(self) -> list[Shape]:
        """The shapes that the camera frames."""
        if self.solid is not None:
            return [self.solid]
        return [each.shape for each in self._subjects if isinstance(each, Layer)]

    @property
    def has_pixel_formula(self) -> bool:
        return self.solid is None and not all(isinstance(each, Layer) for each in self.subject)

    @property
    def is_bare(self) -> bool:
        """Whether it is a 3D shape and no more, so that no Param can be anywhere else."""
        return self.solid is not None and self.is_plain

    @property
    def is_plain(self) -> bool:
        """Whether it has one subject, and no surroundings of its own."""
        extras = (self.lights, self.background, self.sky, self.ground, self.fog)
        is_alone = len(self._subjects) == 1
        return is_alone and not self.overlays and all(each is None for each in extras)

    def _repr_png_(self) -> bytes:
        from .image import preview

        return preview(self)

    @property
    def parts(self) -> list[Any]:
        """Its shapes and pixel formulas."""
        items = [*self._subjects, *self.overlays]
        if self.world:
            items += dict.fromkeys(body.shape for body in self.world.bodies)
            items.remove(self.world)
        return [each.shape if isinstance(each, Layer) else each for each in items]


def _is_world(thing: Any) -> bool:
    """Asked without importing the physics, which is slow to load."""
    return hasattr(thing, "on_step")


def _stack(given: Any) -> tuple[Flat, ...]:
    items = given if isinstance(given, list | tuple) else [given]
    for each in items:
        if not (callable(each) or isinstance(each, Layer) or _is_world(each)):
            raise TypeError(
                "a scene is a shape, a formula from a Vec2 to a colour, a list of 2D layers, a "
                f"World or an sk.Scene, got a {type(each).__name__}"
            )
    return tuple(Layer(each) if isinstance(each, Shape) else each for each in items)


def as_scene(thing: Any) -> Scene:
    """The default scene stays with its shape or formula, and so does the code compiled for it."""
    if isinstance(thing, Scene):
        return thing
    if isinstance(thing, Shape):
        return thing.field.derived(_default_scene, thing)
    if hasattr(thing, "evaluator"):
        return thing.evaluator.derived(_default_scene, thing)
    return Scene(thing)


def _default_scene(owner: Memoizing, subject: Any) -> Scene:
    return Scene(subject)
