"""How a surface answers light, and how light becomes a displayable colour."""

from ...formula import function
from ...lang.hints import Float, Vec2, Vec3
from ...math.construct import vec3
from ...math.elementary import exp, maximum, saturate, where
from ...math.interpolation import lerp, smoothstep
from ...math.vectors import dot, length, max_component, normalize

_SHOULDER = 0.75


@function
def fresnel(head_on: Vec3, cosine: Float, roughness: Float) -> Vec3:
    """Schlick's reflectance, which rises toward grazing angles unless the surface is rough."""
    return lerp(head_on, maximum(head_on, 1 - roughness), (1 - saturate(cosine)) ** 5)


@function
def highlight(
    normal: Vec3, to_eye: Vec3, to_light: Vec3, roughness: Float, softness: Float
) -> Float:
    """The GGX lobe with Kelemen's visibility, widened by the size of the light."""
    halfway = normalize(to_eye + to_light)
    width = (roughness * roughness + softness / 2 + 0.01) ** 2
    peak = saturate(dot(normal, halfway)) ** 2 * (width - 1) + 1
    return width / (peak * peak) / (4 * maximum(dot(to_light, halfway) ** 2, 0.1))


@function
def studio(direction: Vec3, key: Vec3, blur: Float) -> Vec3:
    """The default surroundings: a dim floor, a pale sky, and a soft lamp on the key's side."""
    edge = 0.06 + blur
    floor = lerp(
        vec3(0.42, 0.40, 0.38),
        vec3(0.12, 0.12, 0.13),
        (1 - blur) * exp(5 * (direction.y - abs(direction.y)) / 2),
    )
    sky = lerp(vec3(0.50, 0.53, 0.60), vec3(0.66, 0.70, 0.78), saturate(direction.y))
    lamp = smoothstep(0.82 - edge, 0.82 + edge / 2, dot(direction, key))
    return lerp(floor, sky, smoothstep(-edge, edge, direction.y)) + lamp * lerp(1.6, 0.15, blur)


@function
def studio_backdrop(screen: Vec2) -> Vec3:
    """Pale paper, a little darker toward the corners."""
    return lerp(
        vec3(0.90, 0.91, 0.93),
        vec3(0.62, 0.65, 0.72),
        smoothstep(0, 2.8, length(screen - (0, 0.15))),
    )


@function
def tone_map(light: Vec3) -> Vec3:
    """Leaves ordinary colours alone, and rolls brighter ones off toward white."""
    peak = max_component(light)
    room = 1 - _SHOULDER
    eased = 1 - room * room / (peak - _SHOULDER + room)
    whiteness = 1 - 1 / (0.2 * (peak - eased) + 1)
    return where(peak <= _SHOULDER, light, lerp(light * (eased / peak), eased, whiteness))
