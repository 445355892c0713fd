"""Write a formula once, and run it as NumPy, as native vector code and as GLSL."""

import builtins as _builtins

from lazy_loader import attach_stub as _attach_stub

# The public names are listed in public.pyi. Each loads its module on first use.
_load, __dir__, _names = _attach_stub(__name__, f"{__path__[0]}/public.pyi")
__all__ = [name for name in _names if not hasattr(_builtins, name)]  # `import *` hides no built-in


def __getattr__(name: str) -> object:
    if name in _names:
        return _load(name)
    from .support.foreign_names import advice_for

    advice = advice_for(name, _names)
    problem = f"module 'sdfkit' has no attribute {name!r}"
    raise AttributeError(f"{problem}. Write {advice}" if advice else problem)
