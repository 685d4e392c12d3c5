"""Code that registers backends and encodings. It has to be loaded in each process that uses it."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable
from importlib import import_module, util

from nonet.errors import BackendError


def load_plugins(plugins: Iterable[str]) -> None:
    """Import each one: a path that ends in `.py`, or the name of a module."""
    for plugin in plugins:
        try:
            _run_file(plugin) if plugin.endswith(".py") else import_module(plugin)
        except Exception as error:
            place = plugin + _line_in(plugin, error)
            raise BackendError(f"plugin {place}: {type(error).__name__}: {error}") from error


def located(plugins: Iterable[str]) -> tuple[str, ...]:
    """The same plugins, for a worker whose working directory may not be ours."""
    return tuple(os.path.abspath(plugin) if plugin.endswith(".py") else plugin for plugin in plugins)


def _line_in(path: str, error: Exception) -> str:
    from traceback import extract_tb

    frames = extract_tb(error.__traceback__)
    lines = [frame.lineno for frame in frames if os.path.abspath(frame.filename) == os.path.abspath(path)]
    return f", line {lines[-1]}" if lines else ""


def _run_file(path: str) -> None:
    name = "nonet_plugin_" + os.path.basename(path).removesuffix(".py")
    spec = util.spec_from_file_location(name, path)
    assert spec is not None and spec.loader is not None
    module = sys.modules[name] = util.module_from_spec(spec)
    spec.loader.exec_module(module)
