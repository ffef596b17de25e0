"""Puts what went wrong in a submission into a sentence."""

import re
import sys
import traceback


class SubmissionError(Exception):
    """A failure that its message explains without a traceback."""


def missing_tool(error: BaseException) -> str:
    """What to install, if the error is that of an extension which could not be built without it."""
    text = str(error)
    if "Ninja is required" in text:
        return f"it needs ninja to build its extension: {sys.executable} -m pip install ninja. "
    if "CUDA_HOME" in text or re.search(r"nvcc'?: (not found|No such file)|file.*nvcc'", text):
        return (
            "it needs the CUDA Toolkit (nvcc) to build its extension: install that, and set "
            "CUDA_HOME to its folder. "
        )
    return ""


def describe(error: BaseException) -> str:
    """The error, and the last line of the submission that led to it."""
    if isinstance(error, SubmissionError):
        return str(error)
    submission = getattr(sys.modules.get("submission"), "__file__", None)
    lines = [
        f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == submission
    ]
    place = f"line {lines[-1]}: " if lines else ""
    cause = "".join(traceback.format_exception_only(type(error), error)).strip()
    return missing_tool(error) + place + cause
