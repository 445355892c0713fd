"""Rewrites the generated files. Run `python -m tools.generate` in the root of a checkout."""

from cyclopts import run

from sdfkit.support.files import replacing

from . import catalogue, picture_strips, shader_library, type_stub


def generate(*, pictures: bool = False) -> None:
    """Writes shaders/, sdfkit/__init__.pyi and docs/catalogue.md.

    Parameters
    ----------
    pictures
        Also draw the pictures of the manual and the README.
    """
    for generator in (shader_library, type_stub, catalogue):
        for path, text in generator.texts().items():
            with replacing(path) as draft:
                draft.write_bytes(text.encode())
    if pictures:
        for generator in (catalogue, picture_strips):
            for path, picture in generator.pictures():
                with replacing(path) as draft:
                    picture.save(draft, quality=85)


if __name__ == "__main__":
    run(generate)
