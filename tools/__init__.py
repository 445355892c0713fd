"""Generators of the files that are derived from the source. See `generate.py`."""

from pathlib import Path

ROOT = Path(__file__).parents[1]
