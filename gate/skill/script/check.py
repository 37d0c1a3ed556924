import importlib.util
import json
import os
import sys

sys.path = [folder for folder in sys.path if folder]


def fault(text):
    try:
        compile(text, "script", "exec", dont_inherit=True)
    except SyntaxError as error:
        return {"line": error.lineno or 1, "text": error.msg}
    except (ValueError, RecursionError, MemoryError) as error:
        return {"line": 1, "text": str(error)}


def find(name):
    try:
        return importlib.util.find_spec(name)
    except (ImportError, ValueError):
        return None


def is_standard(name):
    if hasattr(sys, "stdlib_module_names"):
        return name in sys.stdlib_module_names
    origin = getattr(find(name), "origin", None) or ""
    return name in sys.builtin_module_names or origin.startswith(os.path.dirname(os.__file__)) and "-packages" not in origin


scripts, modules = (part or [] for part in json.loads(sys.stdin.buffer.read()))
json.dump({
    "minor": sys.version_info.minor,
    "faults": [fault(text) for text in scripts],
    "standard": [name for name in modules if is_standard(name)],
    "installed": [name for name in modules if find(name)],
}, sys.stdout)
