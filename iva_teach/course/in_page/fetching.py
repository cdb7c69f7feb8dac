"""Fetching no more than is used. Python cannot wait for the network, so a call stops and is made again."""

import sys
from collections.abc import Mapping
from importlib.abc import MetaPathFinder
from pathlib import Path
from types import FrameType
from typing import Any

#: Where the worker unpacks the site's archives.
SITE = Path("/site")


class Needed(BaseException):
    """A `package` of Pyodide's or an `archive` of the site's. No `except Exception` may swallow it."""

    def __init__(self, kind: str, name: str) -> None:
        self.kind, self.name = kind, name


class NeedsNotebook(Exception):
    """What cannot be done in a browser, through no fault of the student's."""


class MissingPackages(MetaPathFinder):
    """The last finder on `sys.meta_path`. `packages` names the package that holds each module."""

    def __init__(self, packages: Mapping[str, str]) -> None:
        self.packages = packages

    def find_spec(self, name: str, path: Any, target: Any = None) -> None:
        frame: FrameType | None = sys._getframe(1)
        while frame and "importlib" in frame.f_code.co_filename:
            frame = frame.f_back
        # A library has come with all that it needs, and whatever else it tries to import is optional.
        is_for_library = frame and frame.f_code.co_filename.startswith(f"{sys.prefix.rstrip('/')}/lib/")
        if name in self.packages and not is_for_library:
            raise Needed("package", self.packages[name])


def archive(name: str) -> Path:
    """The folder in which one of the site's archives is unpacked."""
    if not (SITE / name).is_dir():
        raise Needed("archive", name)
    return SITE / name
