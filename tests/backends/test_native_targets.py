"""The vector code on processors other than this one."""

import platform
import re

import llvmlite.binding as llvm
import numpy as np
import pytest
from helpers import assert_close, uniform

import sdfkit as sk
from sdfkit.backends.native import code
from sdfkit.backends.native.kernel import write_kernel
from sdfkit.backends.native.vm.machine import MachineWriter
from sdfkit.backends.program import Program
from sdfkit.jit import compilation
from sdfkit.jit.llvm import Target, host
from sdfkit.lang.types import vector

TABLE = sk.Table([1.0, 2.0, 4.0])


def everything(p: sk.Vec3):
    waves = sk.sin(p.x) + sk.exp(p.y) + sk.log(p.z) + sk.atan2(p.x, p.y) + sk.floor(p.x)
    doubled = sk.loop(9, lambda i, x: x * 2, p.z, until=lambda x: x > 9)
    return sk.vec3(waves, doubled, TABLE[sk.to_int(p.z)]), p.x > 1


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("triple", ["aarch64-unknown-linux-gnu", "arm64-apple-darwin"])
def test_arm_code_is_vectorized_and_calls_no_math_library(triple, dtype):
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    target = Target(triple, "generic", "+neon")
    program = Program(sk.function(everything).evaluator.function.trace((vector(3),)))
    module = llvm.parse_assembly(write_kernel(program, np.dtype(dtype), [True], target))
    module.triple = triple
    module.verify()
    assembly = target.machine().emit_assembly(module)
    assert re.search(r"fmla.*\.(4s|2d)", assembly)
    assert imported_names(assembly) <= {"memcpy"}


def imported_names(assembly):
    """A JIT's call is `blr`, to an address that an earlier line loads by name."""
    used = re.findall(r"(?:\bbl\s+|:abs_g0_nc:|:got:)(\w+)|(\w+)@GOTPAGE\b", assembly)
    defined = re.findall(r"^(\w+):", assembly, re.MULTILINE)
    return {name.removeprefix("_") for name in {"".join(each) for each in used} - set(defined)}


@pytest.mark.parametrize("triple", ["aarch64-unknown-linux-gnu", "arm64-apple-darwin"])
def test_a_call_of_the_math_library_would_be_found(triple):
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    module = llvm.parse_assembly(
        "declare double @llvm.sin.f64(double)\ndefine double @f(double %x) {\n"
        "%y = call double @llvm.sin.f64(double %x)\n%z = fadd double %y, %x\nret double %z }"
    )
    module.triple = triple
    assembly = Target(triple, "generic", "+neon").machine().emit_assembly(module)
    assert imported_names(assembly) == {"sin"}


@pytest.mark.parametrize(
    "target",
    [
        Target("aarch64-unknown-linux-gnu", "generic", "+neon"),
        Target("x86_64-unknown-linux-gnu", "skylake-avx512", "+avx,+avx512f"),
    ],
    ids=lambda target: target.cpu,
)
def test_the_virtual_machine_compiles_for_other_vector_widths(target):
    llvm.initialize_all_targets()
    llvm.initialize_all_asmprinters()
    module = llvm.parse_assembly(MachineWriter(np.dtype(np.float32), target).write())
    module.triple = target.triple
    module.verify()
    assert re.search(r"fmla.*\.4s|vfmadd.*zmm", target.machine().emit_assembly(module))


@pytest.mark.parametrize(
    "cpu", ["x86-64", "x86-64-v2"] if platform.machine() in ("x86_64", "AMD64") else ["generic"]
)
def test_older_processors_give_the_same_answers(monkeypatch, cpu, tier):
    monkeypatch.setattr(code, "host", lambda: Target(host().triple, cpu, ""))
    monkeypatch.setattr(compilation, "host", code.host)
    formula, points = sk.function(everything), uniform(0.1, 3, 101, 3)
    for ours, reference in zip(
        formula(points, backend="native"), formula(points, backend="numpy"), strict=True
    ):
        assert_close(ours, reference)
