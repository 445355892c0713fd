"""Draws physics worlds. All that moves lies in tables, so a moving world compiles once."""
