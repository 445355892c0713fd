"""The Mandelbulb, coloured by how far each part reaches from the centre."""

import sdfkit as sk

exponent = sk.Param("exponent", 8.0, min=2, max=12, wheel=True)
strata = sk.color_gradient(
    "#3b0f4f", "#c22f55", "#ff9a3c", "#ffeec2", positions=(0.62, 0.76, 0.9, 1.05)
)

bulb = sk.mandelbulb(exponent=exponent, iterations=7).color(lambda p: strata(sk.length(p)))
scene = sk.Scene(
    bulb,
    camera=sk.Camera((2.05, 2.05, 3.8), (0, 0.02, 0)),
    background=lambda p: sk.lerp(sk.rgb("#2b2140"), sk.rgb("#0c0a14"), sk.length(p) / 1.9),
    ground=False,
)
