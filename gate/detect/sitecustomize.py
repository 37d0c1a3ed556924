"""Points editable installs at a loopgate workspace instead of the user's checkout.

Python imports this at start-up, after it has read the .pth files.
"""

import os
import sys


def _below(path, folder):
    return path == folder or path.startswith(folder + os.sep)


def _redirect(checkout, workspace):
    # An environment may live inside the checkout, and its packages stay where they are.
    prefixes = [os.path.realpath(p) for p in (sys.prefix, sys.base_prefix)]
    kept = [p for p in prefixes if p != checkout and _below(p, checkout)]

    def move(path):
        if not os.path.isabs(path) or "site-packages" in path:
            return path
        real = os.path.realpath(path)
        if not _below(real, checkout) or any(_below(real, p) for p in kept):
            return path
        return workspace + real[len(checkout):]

    def move_all(mapping):
        for name, place in mapping.items():
            mapping[name] = [move(p) for p in place] if isinstance(place, list) else move(place)

    sys.path[:] = [move(path) for path in sys.path]
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__"):  # setuptools
            move_all(getattr(module, "MAPPING", {}))
            move_all(getattr(module, "NAMESPACES", {}))
    for finder in sys.meta_path:  # hatch and pdm
        move_all(getattr(finder, "_redirections", {}))


def _run_hidden_file():
    """Runs the sitecustomize that this one stands in front of."""
    from importlib.machinery import PathFinder

    here = os.path.dirname(os.path.abspath(__file__))
    later = [path for path in sys.path if os.path.abspath(path) != here and not path.endswith(".python")]
    spec = PathFinder.find_spec("sitecustomize", later)
    if spec and spec.loader:
        from importlib.util import module_from_spec

        spec.loader.exec_module(module_from_spec(spec))


def _start(checkout, workspace):
    _redirect(checkout, workspace)
    if sys.version_info[0] >= 3:
        _run_hidden_file()
