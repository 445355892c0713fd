"""The native back end: explicit vector code, compiled by LLVM for the host."""

from .code import NativeCode
from .scheduler import NativeCall

__all__ = ["NativeCall", "NativeCode"]
