"""The names that shaders use for functions whose own names must not hide Python's."""

from .elementary import absolute, maximum, minimum, power, rint

abs, max, min, pow, round = absolute, maximum, minimum, power, rint
