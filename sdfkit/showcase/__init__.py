"""The gallery's site, which works from disk."""
