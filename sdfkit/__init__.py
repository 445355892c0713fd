"""Write a formula once, and run it as NumPy, as native vector code and as GLSL."""

import builtins as _builtins

from lazy_loader import attach_stub as _attach_stub

# The public names are listed in public.pyi. Each loads its module on first use.
__getattr__, __dir__, _names = _attach_stub(__name__, f"{__path__[0]}/public.pyi")
__all__ = [name for name in _names if not hasattr(_builtins, name)]  # `import *` hides no built-in
