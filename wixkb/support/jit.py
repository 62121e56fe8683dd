"""How hot loops are compiled."""

import logging
from collections.abc import Callable
from typing import Any, cast

import numba
from numba.core import event
from numba.extending import register_jitable

jit_inline = register_jitable(_nrt=False, error_model="numpy")
"""Marks a helper of compiled code that allocates nothing. It compiles sooner than `jit`, and counts no references."""


def jit[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile `function` with Numba on its first call, keep the code on disk, and release the GIL while it runs.

    Compiled functions that call each other belong in one module: the cache does not notice edits to another file.
    """
    options: dict[str, Any] = {
        "nogil": True,
        "error_model": "numpy",
        "fastmath": {"reassoc", "contract", "nsz", "arcp"},
    }
    try:
        return cast(Function, numba.njit(cache=True, **options)(function))
    except RuntimeError:  # Neither the package's folder nor the user's cache can be written.
        return cast(Function, numba.njit(**options)(function))


class _FirstCompilation(event.Listener):
    """Says once why nothing seems to happen."""

    announced = False

    def on_start(self, compilation: event.Event) -> None:
        if not self.announced and compilation.data["dispatcher"].py_func.__module__.startswith("wixkb."):
            self.announced = True
            logging.getLogger("wixkb").warning("Compiling for this machine. This happens only once.")

    def on_end(self, compilation: event.Event) -> None:
        pass


event.register("numba:compile", _FirstCompilation())
