"""Finds the frameworks and the GPU, which a machine need not have."""

import importlib
import importlib.util
import shutil
import subprocess


def optional(name):
    """The module, or None if it is not installed. One that is installed but broken is an error."""
    return importlib.import_module(name) if importlib.util.find_spec(name) else None


def has_gpu():
    if not shutil.which("nvidia-smi"):
        return False
    return b"GPU 0" in subprocess.run(["nvidia-smi", "-L"], capture_output=True, check=False).stdout
