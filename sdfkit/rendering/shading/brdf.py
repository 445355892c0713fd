"""The specular terms of a Cook-Torrance microfacet BRDF: f = D V F.

D is the GGX distribution of normals, V is Kelemen's visibility term, and F is Schlick's Fresnel
term. The factor 1 / pi is left out, as it is from the diffuse term, so that a light of intensity 1
shows a white surface as white.
"""

from ...formula import function
from ...lang.hints import Float, Vec3
from ...math.elementary import maximum, saturate
from ...math.interpolation import lerp
from ...math.vectors import dot, normalize

DIELECTRIC_F0 = 0.04  # the reflectance at normal incidence for a refractive index of 1.5


@function
def fresnel(f0: Vec3, cosine: Float, roughness: Float) -> Vec3:
    """Schlick's reflectance, which rises toward grazing angles unless the surface is rough."""
    return lerp(f0, maximum(f0, 1 - roughness), (1 - saturate(cosine)) ** 5)


@function
def ggx_specular(
    normal: Vec3, to_eye: Vec3, to_light: Vec3, roughness: Float, softness: Float
) -> Float:
    """D times V, with the lobe widened by the light's angular radius, `softness`."""
    halfway = normalize(to_eye + to_light)
    alpha_squared = (roughness * roughness + softness / 2 + 0.01) ** 2
    denominator = saturate(dot(normal, halfway)) ** 2 * (alpha_squared - 1) + 1
    return (
        alpha_squared
        / (denominator * denominator)
        / (4 * maximum(dot(to_light, halfway) ** 2, 0.1))
    )
