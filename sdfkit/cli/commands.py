"""The subcommands of `sdfkit`. Their docstrings are the text of `--help`."""

import io
import sys
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal

from cyclopts import App, Parameter

import sdfkit as sk

from ..convert.mesh import Up, writable_format
from ..convert.writers.three_mf import Units
from ..rendering import scene_files
from ..rendering.drawable import RenderBackend, View
from ..rendering.scene import as_scene
from ..rendering.user_errors import explain_error
from ..rendering.writers import image_format, is_film, save_image
from ..support.files import extra
from .parsing import (
    TARGETS,
    parse_assignments,
    parse_bounds,
    parse_params,
    parse_size,
    parse_target,
)

app = App(
    name="sdfkit",
    help="Draw signed distance fields and shader-style formulas.",
    help_epilogue="SCENE is a gallery piece's name, a .py file that defines `scene`, or a shader.",
    default_parameter=Parameter(negative=()),
)

Output = Annotated[Path, Parameter(name=["--output", "-o"])]
Assignments = Annotated[tuple[str, ...], Parameter(name="--set", help="NAME=VALUE for a Param.")]
Textures = Annotated[tuple[str, ...], Parameter(name="--texture", help="SAMPLER=FILE for GLSL.")]
Scheduler = Annotated[str | None, Parameter(help="The address of a Dask cluster to work on.")]
SizeText = Annotated[str, Parameter(help="WIDTHxHEIGHT, in pixels.")]


@contextmanager
def _cluster(address: str | None) -> Iterator[Executor | None]:
    """An executor on the Dask cluster at an address, or None to work in this process."""
    if address is None:
        yield None
        return
    with extra("distributed").Client(address, timeout=10, set_as_default=False) as client:
        yield client.get_executor(pure=False)


@app.command
def gallery(*, output: Output = Path("sdfkit-gallery")) -> None:
    """Draw every gallery piece into a folder, with an index.html."""
    from rich.progress import track

    from ..showcase.site import write_gallery

    failures = write_gallery(output, track(scene_files.pieces().items(), "Drawing", transient=True))
    if failures:
        raise RuntimeError("\n".join(f"{name}: {cause}" for name, cause in failures.items()))
    print(f"wrote {len(scene_files.pieces())} pictures and {output / 'index.html'}")


@app.command
def render(
    scene: str,
    /,
    *,
    output: Output,
    size: SizeText = "960x540",
    time: float = 0,
    assignments: Assignments = (),
    view: View = "shaded",
    samples: int | None = None,
    transparent: bool = False,
    backend: RenderBackend | None = None,
    seconds: Annotated[float | None, Parameter(help="The length of a film.")] = None,
    fps: float = 30,
    textures: Textures = (),
    scheduler: Scheduler = None,
) -> None:
    """Draw a scene into an image, or into a film: .gif, .apng, .webp, .mp4 or frame_%04d.png."""
    options: dict[str, Any] = {
        "size": parse_size(size),
        "time": time,
        "params": parse_params(assignments),
    }
    options |= {"view": view, "samples": samples, "transparent": transparent, "backend": backend}
    subject = scene_files.load(scene_files.locate(scene), parse_assignments("--texture", textures))
    with _cluster(scheduler) as options["executor"]:
        if seconds is not None or is_film(output):
            sk.animate(
                subject, output, seconds=4 if seconds is None else seconds, fps=fps, **options
            )
        else:
            image_format(output)  # refuse a bad name before the work
            save_image(sk.render(subject, **options), output)


@app.command
def mesh(
    scene: str,
    /,
    *,
    output: Output,
    resolution: Annotated[int | None, Parameter(help="Cells along the longest side.")] = None,
    tolerance: Annotated[
        float | None, Parameter(help="How far a mesh may stray from the shape.")
    ] = None,
    up: Annotated[Up, Parameter(help="A mesh file's upward axis. Slicers expect z.")] = "y",
    units: Annotated[
        Units | None, Parameter(help="The length of one of the shape's units.")
    ] = None,
    bounds: Annotated[
        str | None,
        Parameter(help="The corners of a box to cut to: X,Y,Z,X,Y,Z.", allow_leading_hyphen=True),
    ] = None,
    time: float = 0,
    assignments: Assignments = (),
    scheduler: Scheduler = None,
) -> None:
    """Write a mesh (.stl .3mf .obj .ply .glb), an outline (.svg) or a texture (.png .npy)."""
    suffix, subject = output.suffix.lower(), scene_files.load(scene_files.locate(scene))
    if isinstance(subject, sk.Shader) or not (shapes := as_scene(subject).shapes):
        raise ValueError(f"{scene} has no shape to mesh")
    shape, options = sk.union(*shapes), dict[str, Any](bounds=parse_bounds(bounds), time=time)
    options["params"] = parse_params(assignments)
    given = {"resolution": resolution, "tolerance": tolerance}
    options |= {name: value for name, value in given.items() if value is not None}
    if suffix in (".svg", ".png", ".npy") and (tolerance, up, units) != (None, "y", None):
        raise ValueError(f"--tolerance, --up and --units are for meshes, and not for {suffix}")
    if suffix == ".svg":
        shape.save_svg(output, **options)
    elif suffix in (".png", ".npy"):
        lo, hi, spread = shape.save_texture(output, **options)
        print(f"wrote {output}: from {lo.tolist()} to {hi.tolist()}, with a spread of {spread}")
    else:
        writable_format(output, up, units)  # refuse a bad name before the work
        with _cluster(scheduler) as executor:
            shape.mesh(executor=executor, **options).save(output, up, units)


@app.command
def view(
    scene: str,
    /,
    *,
    size: SizeText = "960x540",
    assignments: Assignments = (),
    textures: Textures = (),
    panel: Annotated[bool, Parameter(negative="--no-panel")] = True,
) -> None:
    """Open a scene in a live window, which follows its files as they are saved."""
    path = scene_files.locate(scene)
    subject = (
        sk.Shader.load(path, textures=parse_assignments("--texture", textures))
        if textures
        else path
    )
    sk.show(
        subject,
        size=parse_size(size),
        params=parse_params(assignments),
        title=f"sdfkit: {scene}",
        panel=panel,
    )


@app.command
def export(
    scene: str,
    /,
    *,
    to: Annotated[
        str | None,
        Parameter(help=f"{', '.join(TARGETS)}. By default it follows from the file's name."),
    ] = None,
    output: Annotated[Path | None, Parameter(name=["--output", "-o"])] = None,
    assignments: Annotated[
        tuple[str, ...], Parameter(name="--set", help="NAME=VALUE: another default for a Param.")
    ] = (),
    constants: Annotated[
        tuple[str, ...], Parameter(name="--constant", help="A Param to make a plain number.")
    ] = (),
    size: Annotated[str, Parameter(help="WIDTHxHEIGHT that the camera frames for.")] = "960x540",
    samples: int = 1,
    view: View = "shaded",
    transparent: Annotated[bool | None, Parameter(negative="--opaque")] = None,
    color_space: Annotated[
        Literal["srgb", "linear"] | None, Parameter(help="That of the render target.")
    ] = None,
    inline_tables: Annotated[bool, Parameter(help="Keep long tables in the source.")] = False,
) -> None:
    """Write a scene as a whole shader for an engine, with its Params as material properties."""
    language, path = parse_target(to, output), scene_files.locate(scene)
    source = sk.to_material(
        _load_for_export(path),
        language=language,
        name=(output or path).stem,
        params=parse_params(assignments),
        constants=constants,
        size=parse_size(size),
        samples=samples,
        view=view,
        transparent=transparent,
        color_space=color_space,
        tables_as="arrays" if inline_tables or output is None else "textures",
    )
    if output is not None:
        print("wrote", ", ".join(map(str, source.save(output))))
        return
    print(source, end="")
    if source.images:
        names = ", ".join(source.images)
        print(
            f"sdfkit: it reads the images {names}. With -o, they are written too", file=sys.stderr
        )


def _load_for_export(path: Path) -> Any:
    subject = scene_files.load(path)
    if isinstance(subject, sk.Shader):
        raise ValueError(f"{path.name} is GLSL already")
    return subject


@app.command
def glsl(
    scene: str,
    /,
    *,
    prefix: str = "",
    shadertoy: Annotated[bool, Parameter(help="A whole shader, with shading.")] = False,
    fragment: Annotated[bool, Parameter(help="The same for an engine, with uniforms.")] = False,
    transparent: Annotated[bool, Parameter(help="With --fragment, no background.")] = False,
) -> None:
    """Print a scene's shapes and formulas as GLSL."""
    subject = _load_for_export(scene_files.locate(scene))
    if fragment:
        print(sk.to_fragment_shader(subject, transparent=transparent), end="")
    elif shadertoy:
        print(sk.to_shadertoy(subject), end="")
    else:
        print(sk.to_glsl(*as_scene(subject).parts, prefix=prefix), end="")


@app.command
def info() -> None:
    """Show the versions, the processor and the OpenGL driver in use."""
    from .info import facts

    for name, fact in facts().items():
        print(f"{name:8}{fact}")


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a pipe on Windows has a legacy code page
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(sys.argv[1:])
    except Exception as error:  # most come from the user's own scene, of any type
        sys.exit(f"sdfkit: {explain_error(error)}")
