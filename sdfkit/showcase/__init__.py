"""The gallery's web site, which needs no server."""
