"""Plumbing that knows nothing of formulas or shapes: files, caches, signals, threads and jobs."""

import time

# A source file that is newer than this may differ from the module that this process has loaded.
IMPORT_TIME = time.time()
