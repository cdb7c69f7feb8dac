"""The `iva-teach` command: one module a command or group.

Each imports what it needs when it runs, so that all start quickly.
"""

from .program import app, main

__all__ = ["app", "main"]
