"""Batched questions about a shape: where rays hit it, and where balls touch it."""
