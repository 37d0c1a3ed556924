"""Packs installed pure-Python packages back into wheels, for tests that install offline.

Usage: wheels.py FOLDER PACKAGE...
"""

import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import distribution
from pathlib import Path

WHEEL = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def pack(name, folder):
    package = distribution(name)
    with tempfile.TemporaryDirectory() as scratch:
        for file in package.files:
            is_code = file.parts[0] != ".." and not file.parts[0].endswith("-info") and file.suffix != ".pyc"
            if is_code and file.locate().is_file():
                copy = Path(scratch, file)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(file.locate(), copy)
        # Some packages are installed with egg-info, so the wheel's own is written anew.
        info = Path(scratch, f"{name}-{package.version}.dist-info")
        info.mkdir()
        (info / "WHEEL").write_text(WHEEL)
        (info / "METADATA").write_text(package.read_text("METADATA") or package.read_text("PKG-INFO"))
        (info / "entry_points.txt").write_text(package.read_text("entry_points.txt") or "")
        subprocess.run([sys.executable, "-m", "wheel", "pack", "--dest-dir", folder, scratch], check=True)


def main(folder, *names):
    Path(folder).mkdir()
    for name in names:
        pack(name, folder)


main(*sys.argv[1:])
