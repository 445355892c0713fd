"""Text from a font's outlines, extruded and blended into a plate."""

import sdfkit as sk

blend = sk.Param("blend", 0.07, min=0, max=0.2)

name = sk.text("sdfkit", align="center").offset(0.018).translate((0, -0.17))
motto = sk.text("WRITE IT ONCE", size=0.2, align="center", spacing=0.25).offset(0.006)

plate = sk.box((1.55, 0.8, 0.09), corner_radius=0.08).color("#27466e")
plate -= motto.translate((0, -0.55)).extrude(0.03).translate((0, 0, 0.09)).color("#f4efe6")
letters = name.extrude(0.1).offset(0.008).translate((0, 0, 0.12))
sign = sk.union(plate, letters.material("#f2c14e", roughness=0.3, metal=0.7), k=blend)

scene = sk.Scene(sign.rotate(-1, (1, 0, 0)), camera=sk.Camera(direction=(0.35, 0.9, 1)))
