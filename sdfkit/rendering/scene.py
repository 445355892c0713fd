"""What can be drawn: `Scene`, with its lights and layers."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

from ..fields.arguments import checked
from ..fields.portable import portable
from ..lang import hints
from ..lang.aliases import ColorLike, FloatLike, VectorLike
from ..lang.value import is_symbolic
from ..physics.abstract import AbstractWorld
from ..shape import Shape
from ..support.colors import parse_color
from ..support.memo import Memoizing
from ..support.read_only import read_only
from .camera import Camera, MaybeNone

if TYPE_CHECKING:
    from ..physics.world import World

# From a point or a direction to a grey level, an sRGB colour, or a colour with alpha.
ColorFormula: TypeAlias = Callable[[hints.Vec], object]
ColorSource: TypeAlias = ColorLike | ColorFormula
LayerLike: TypeAlias = "Shape | Layer | ColorFormula"
Subject: TypeAlias = "LayerLike | World | Sequence[LayerLike | World]"


def _check_fields(record: object, colors: Sequence[str], **numbers: object) -> None:
    """Replace a frozen record's fields by their checked forms, unless they are None.

    `numbers` gives the hint for each field. One of the `colors` may also be a formula or a flag.
    """
    owner = type(record).__name__
    for name in (*colors, *numbers):
        given = getattr(record, name)
        if given is None or (name in colors and (callable(given) or isinstance(given, bool))):
            continue
        if name in colors and not is_symbolic(given):
            given = parse_color(given, f"{owner}: {name}")
        value = checked(owner, name, numbers.get(name, hints.Vec3), given)
        object.__setattr__(record, name, value if is_symbolic(value) else read_only(value))


@dataclass(frozen=True, eq=False)
class Light:
    """A directional light on the side that `direction` points to, or a point light at `position`.

    Intensity 1 shows a white surface that faces the light as white; for a point light, at distance
    1. `softness` is the light's angular radius, in radians, which sets the width of the penumbra.
    """

    direction: VectorLike | None = None
    _: KW_ONLY
    position: VectorLike | None = None
    color: ColorSource = "white"
    intensity: FloatLike = 1.0
    softness: FloatLike = 0.12
    shadows: bool = True

    def __post_init__(self) -> None:
        if (self.direction is None) == (self.position is None):
            raise ValueError("Light: give either a direction or a position")
        object.__setattr__(self, "shadows", bool(self.shadows))
        sizes = {"intensity": hints.Size, "softness": hints.Size}
        _check_fields(self, ["color"], direction=hints.Vec3, position=hints.Vec3, **sizes)


@dataclass(frozen=True, eq=False)
class Layer:
    """A 2D shape and how to draw it. Widths and offsets are in the shape's own units.

    `fill`, `stroke`, `glow` and `shadow` are each a colour, or a formula from the point to one.
    `fill` may also be True for the shape's own colours, or False for none.
    """

    shape: Shape
    _: KW_ONLY
    fill: ColorSource | bool | None = True
    stroke: ColorSource | None = None
    stroke_width: FloatLike = 0.02
    glow: ColorSource | None = None
    glow_width: FloatLike = 0.1
    shadow: ColorSource | None = None
    shadow_offset: VectorLike = (0.02, -0.03)
    shadow_blur: FloatLike = 0.06
    opacity: FloatLike = 1.0

    def __post_init__(self) -> None:
        if not isinstance(self.shape, Shape) or self.shape.dim != 2:
            raise ValueError(f"Layer: shape must be a 2D shape, got {self.shape!r}")
        sizes = dict.fromkeys(("stroke_width", "glow_width", "shadow_blur", "opacity"), hints.Size)
        _check_fields(self, ["fill", "stroke", "glow", "shadow"], shadow_offset=hints.Vec2, **sizes)
        # These fade by the field's value, so that must be the one that an export has.
        if self.shape.node.is_measured and (self.glow is not None or self.shadow is not None):
            object.__setattr__(self, "shape", Shape(self.shape.node.derived(portable).node))


@dataclass(frozen=True, eq=False, init=False)
class Scene(Memoizing):
    """A subject with its surroundings.

    The subject is a 3D shape or world, or a stack of 2D shapes, `Layer`s, pixel formulas and
    a world, from the bottom up. `overlays` is such a stack, fixed to the picture, whose shorter
    side spans -1 to 1. `background` is a colour or a pixel formula behind everything.

    In 3D, `sky` is a colour or a formula from a direction to one, and it lights the scene too.
    `ground` is True for a floor that shows only shadows, False for none, or a colour or a formula
    from the point to one. `fog` is the distance at which half of the light is lost.
    """

    subject: Any  # a 3D shape or world; in 2D, a tuple of layers, pixel formulas and a world
    camera: Camera | None
    lights: Sequence[Light] | None
    background: ColorSource | None
    sky: ColorSource | None
    ground: ColorSource | bool | None
    fog: FloatLike | None
    overlays: Sequence[Layer | ColorFormula]

    def __init__(
        self,
        subject: Subject,
        *,
        camera: Camera | None = None,
        lights: Sequence[Light] | None = None,
        background: ColorSource | None = None,
        sky: ColorSource | None = None,
        ground: ColorSource | bool | None = None,
        fog: FloatLike | None = None,
        overlays: "LayerLike | Sequence[LayerLike]" = (),
    ) -> None:
        if camera is not None and not isinstance(camera, Camera):
            raise TypeError(f"Scene: camera must be a Camera, got {camera!r}")
        if lights is not None and not all(isinstance(each, Light) for each in lights):
            raise TypeError(f"Scene: lights must be a list of Lights, got {lights!r}")
        vars(self).update(  # a frozen dataclass refuses plain assignment
            subject=subject if _is_3d(subject) else _as_layers(subject),
            camera=camera,
            lights=None if lights is None else tuple(lights),
            background=background,
            sky=sky,
            ground=ground,
            fog=fog,
            overlays=_as_layers(overlays),
        )
        _check_fields(self, ["background", "sky", "ground"], fog=hints.Size)
        worlds = [each for each in self.layers if _is_world(each)]
        if len(worlds) > 1 or any(map(_is_3d, worlds)) or any(map(_is_world, self.overlays)):
            raise ValueError("Scene: a 3D world is a subject alone, and a 2D one is a layer of it")

    @property
    def layers(self) -> tuple[Layer | ColorFormula, ...]:
        """The subject of a 2D scene, from the bottom up. A 3D scene has none."""
        return self.subject if isinstance(self.subject, tuple) else ()

    @property
    def _subjects(self) -> tuple[Any, ...]:
        return self.subject if isinstance(self.subject, tuple) else (self.subject,)

    @cached_property
    def world(self) -> "World | MaybeNone":
        """The physics world in the subject, if there is one."""
        return next(filter(_is_world, self._subjects), None)

    @property
    def solid(self) -> Shape | None:
        """The subject, if it is a 3D shape."""
        return self.subject if isinstance(self.subject, Shape) else None

    @property
    def shapes(self) -> list[Shape]:
        """The shapes that the camera frames."""
        if self.solid is not None:
            return [self.solid]
        return [each.shape for each in self.layers if isinstance(each, Layer)]

    @property
    def parts(self) -> list[Shape | ColorFormula]:
        """All shapes and pixel formulas, with those of the overlays and of a world's bodies."""
        items = [*self._subjects, *self.overlays]
        if self.world:
            items += dict.fromkeys(body.shape for body in self.world.bodies)
            items.remove(self.world)
        return [each.shape if isinstance(each, Layer) else each for each in items]

    @property
    def has_pixel_formula(self) -> bool:
        return not all(isinstance(each, Layer) for each in self.layers)

    @property
    def is_plain(self) -> bool:
        """Whether the scene has a single subject, the default surroundings, and no overlays."""
        surroundings = (self.lights, self.background, self.sky, self.ground, self.fog)
        is_single = len(self._subjects) == 1 and not self.overlays
        return is_single and all(each is None for each in surroundings)

    def _repr_png_(self) -> bytes:
        from .image import preview

        return preview(self)


def _is_world(thing: object) -> bool:
    return isinstance(thing, AbstractWorld)


def _is_3d(thing: object) -> bool:
    return isinstance(thing, Shape | AbstractWorld) and thing.dim == 3


def _as_layers(given: Subject) -> tuple[object, ...]:
    """A checked stack, in which each bare shape has become a `Layer`."""
    items = given if isinstance(given, list | tuple) else [given]
    for each in items:
        if not (callable(each) or isinstance(each, Layer) or _is_world(each)):
            raise TypeError(
                "a scene is a shape, a formula from a Vec2 to a colour, a list of 2D layers, a "
                f"World or an sk.Scene, got a {type(each).__name__}"
            )
    return tuple(Layer(each) if isinstance(each, Shape) else each for each in items)


def as_scene(subject: "Subject | Scene") -> Scene:
    """A shape or a formula keeps its default scene, so that drawing it again compiles nothing."""
    if isinstance(subject, Scene):
        return subject
    if isinstance(subject, Shape):
        return subject.field.derived(_default_scene, subject)
    if hasattr(subject, "evaluator"):
        return subject.evaluator.derived(_default_scene, subject)
    return Scene(subject)


def _default_scene(owner: Memoizing, subject: Subject) -> Scene:
    return Scene(subject)
