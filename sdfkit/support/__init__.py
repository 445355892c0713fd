"""Plumbing that knows nothing of formulas or shapes: files, colour names, threads and jobs."""
