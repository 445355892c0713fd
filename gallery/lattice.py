"""A bracket with a thin skin and gyroid infill, cut open."""

import math

import sdfkit as sk

period = sk.Param("period", 9.0, min=5, max=16, wheel=True)
cut = sk.Param("cut", 4.0, min=-20, max=24)

block = sk.box((34, 22, 16), corner_radius=2)
scoop = sk.rectangle(40, corner_radius=20).translate((20, 31)).extrude(30)
bore = sk.cylinder(4.5, 50)
bores = bore.translate((19, 0, 0)), bore.rotate(math.pi / 2, (0, 0, 1)).translate((0, 12, -3))
bracket = sk.difference(block, scoop, *bores)

skin = bracket.shell(1.2, side="inside").color("#35618f")
infill = sk.gyroid(period, 0.6) & bracket.offset(-1.1)
knife = sk.plane(normal=(-0.2, 0, -1), offset=-cut)
opened = (skin | infill.color("#ffb347")) - knife

scene = sk.Scene(opened, camera=sk.Camera(direction=(0.55, 0.5, 1)))
