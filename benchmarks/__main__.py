import sys
from importlib import import_module

from sdfkit.cli.info import facts

from .timing import row

NAMES = [
    "distances",
    "basics",
    "single",
    "fitting",
    "control_flow",
    "sweep",
    "scale",
    "page",
    "edits",
    "first_run",
    "pictures",
    "exports",
    "gpu",
    "pixel_shaders",
    "physics",
    "bodies",
    "classics",
    "assets",
    "files_in",
    "lettering",
    "drawings",
    "shader_files",
    "meshes_in",
    "meshes_out",
    "walls",
    "skins",
    "modelling",
    "tour",
]

if __name__ == "__main__":
    print(*(facts()[name] for name in ("python", "native", "gl")), "", sep="\n")
    row("Work", "sdfkit", "Peer", "Ratio", "Goal")
    row(*["---"] * 5)
    for name in sys.argv[1:] or NAMES:
        import_module(f"benchmarks.{name}").run()
