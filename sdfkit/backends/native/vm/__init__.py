"""A register virtual machine, which runs a flat graph without waiting for the compiler.

As in Keeter's Fidget, each instruction works on a whole vector of lanes, which spreads the cost of
its dispatch.

    instructions.py  the format of the bytecode
    assembler.py     turns a flat graph into bytecode
    machine.py       writes the interpreter, in LLVM IR
    modes.py         interpreters of the same bytecode, for gradients and for intervals
"""
