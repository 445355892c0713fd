"""What `sdfkit info` prints: the versions, the processor, the GL driver and the gallery."""

import platform
from importlib.metadata import version
from importlib.util import find_spec

from ..gl.context import GLError, renderer_name
from ..jit.llvm import host
from ..rendering.scene_files import pieces
from ..support.threads import thread_count


def facts() -> dict[str, str]:
    try:
        gl = renderer_name()
    except GLError as error:
        gl = str(error)
    installed = filter(find_spec, ("numpy", "llvmlite", "moderngl"))
    libraries = ", ".join(f"{name} {version(name)}" for name in installed)
    return {
        "sdfkit": version("sdfkit"),
        "python": f"{platform.python_version()} with {libraries}",
        "native": f"{host().cpu}, {host().vector_bits}-bit vectors, {thread_count()} threads",
        "gl": gl,
        "gallery": ", ".join(pieces()),
    }
