"""The catalogue.

Each entry is a formula `sd_NAME(p, ...)`, and `NAME(...)`, which makes a Shape.
"""
