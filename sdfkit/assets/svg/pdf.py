"""Has Typst turn a drawing into a PDF, and reads that back. It is no reader of other PDFs."""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree

import typst

# The picture hangs below the page, so that a point of the PDF is the drawing's (x, -y).
_TEMPLATE = b"""
#set page(width: 10pt, height: 10pt, margin: 0pt)
#let (svg, width, height) = sys.inputs
#let size = (width: float(width) * 1pt, height: float(height) * 1pt)
#place(dy: 10pt, box(..size, image(bytes(svg), format: "svg", fit: "stretch", ..size)))
"""
_TOKEN = re.compile(r"\d+ 0 R\b|/?[^\s/<>\[\]()]+|<<|>>|[\[\]]|\(.*?\)")
_REAL = re.compile(r"-?\d+(\.\d+)?")
_OBJECT = re.compile(rb"(?s)(\d+) 0 obj\n(.*?)\n(endobj|stream\n)")

PdfObject = dict[str, Any]


def page_of(root: ElementTree.Element, width: float, height: float) -> PdfObject:
    """The drawing's contents and resources, with its viewport stretched to this size."""
    svg = ElementTree.tostring(root, "unicode")
    try:
        data = typst.compile(
            _TEMPLATE,
            font_paths=typst.Fonts(include_system_fonts=False, include_embedded_fonts=False),
            sys_inputs={"svg": svg, "width": str(width), "height": str(height)},
            pdf_tags=False,
        )
    except typst.TypstError as error:
        raise ValueError(error.message) from error
    objects, position = defaultdict[str, PdfObject](dict), 0
    while found := _OBJECT.search(data, position):
        (value,) = _values(iter(_TOKEN.findall(found[2].decode("latin-1"))), objects)
        position = found.end()
        if found[3] != b"endobj":
            position += int(value["/Length"])
            stream = data[found.end() : position]
            value["stream"] = zlib.decompress(stream) if "/Filter" in value else stream
        if isinstance(value, dict):  # the others are colour spaces
            objects[f"{found[1].decode()} 0 R"].update(value)
    page = next(each for each in objects.values() if "/MediaBox" in each)
    return {"/Resources": page["/Resources"], "stream": page["/Contents"]["stream"]}


def _values(tokens: Iterator[str], objects: defaultdict[str, PdfObject]) -> list[Any]:
    """The values up to a closing bracket. An object that they refer to may be filled in later."""
    values: list[Any] = []
    for token in tokens:
        if token in ("]", ">>"):
            break
        if token == "<<":
            pairs = _values(tokens, objects)
            values.append(dict(zip(pairs[::2], pairs[1::2], strict=True)))
        elif token == "[":
            values.append(_values(tokens, objects))
        elif token.endswith(" R"):
            values.append(objects[token])
        else:
            values.append(float(token) if _REAL.fullmatch(token) else token)
    return values


def operations(stream: bytes) -> Iterator[tuple[str, list[Any]]]:
    """Each operator of a content stream, with its operands. An array's items come one by one."""
    operands: list[Any] = []
    for token in re.sub(r"[\[\]]", " ", stream.decode("latin-1").replace("/", " /")).split():
        if token[0] > "9":
            yield token, operands
            operands = []
        else:
            operands.append(token if token[0] == "/" else float(token))
