"""What the worker calls."""

import os
import sys
from collections.abc import Callable, Mapping
from inspect import isawaitable
from pkgutil import resolve_name
from typing import Any

from .fetching import MissingPackages, Needed

_listeners: list[Callable[[str], Any]] = []


def tell_progress(words: str) -> None:
    """Have the page show `words` while a call goes on."""
    for listener in _listeners:
        listener(words)


def start(packages: Mapping[str, str], on_progress: Callable[[str], Any]) -> None:
    _listeners.append(on_progress)
    sys.meta_path.append(MissingPackages(packages))
    os.environ["MPLBACKEND"] = "agg"  # a worker has no page to draw on


async def call(name: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
    """The `value` of the function `module:name`, or else what is `needed` first, or the `error`."""
    try:
        value = resolve_name(name)(**arguments)
        return {"value": await value if isawaitable(value) else value}
    except Needed as needed:
        return {"needed": {"kind": needed.kind, "name": needed.name}}
    except Exception as error:
        return {"error": {"name": type(error).__name__, "message": str(error)}}
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
