"""How long `to_shader` takes, and how long its source is. Run `python -m benchmarks.emitting`."""

import time

import numpy as np

import sdfkit as sk


def chain(length):
    """A formula of many statements that keep changing two variables."""

    @sk.function
    def chained(p: sk.Vec2) -> sk.Float:
        total = p.x
        for angle in np.linspace(0, 1, length):
            p = sk.rotate_2d(p, angle) + 0.1
            total = sk.where(p.y > total, sk.length(p), total)
        return total

    return chained


def main():
    cases = {"Score 100": sk.text("Score 100")}
    cases |= {f"{length:,} steps": chain(length) for length in (300, 3000)}
    for name, thing in cases.items():
        sk.to_glsl(thing)  # tracing is not what is measured
        for language in ("glsl", "hlsl", "wgsl"):
            start = time.process_time()
            source = sk.to_shader(thing, language=language)
            seconds = time.process_time() - start
            print(f"{name:12} {language:5} {1000 * seconds:7.1f} ms {len(source):9,} characters")


if __name__ == "__main__":
    main()
