"""Write a formula once, and run it as NumPy, as native vector code and as GLSL."""

import builtins as _builtins

from lazy_loader import attach_stub as _attach_stub

# The public names are listed in __init__.pyi. Each loads its module on first use.
__getattr__, __dir__, _names = _attach_stub(__name__, __file__)
__all__ = [name for name in _names if not hasattr(_builtins, name)]  # `import *` hides no built-in
