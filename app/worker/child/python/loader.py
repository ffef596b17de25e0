"""Imports a submission, with the constants that --sweep gives it."""

import ast
import contextlib
import fcntl
import hashlib
import os
import sys
import sysconfig
import traceback
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType

from submission_error import SubmissionError


def claim_build_folder(cache: Path, version: bytes) -> None:
    """Gives this version of the file its own extension folder, free of dead builds' locks."""
    folder = cache / ("torch-" + hashlib.sha256(version).hexdigest()[:16])
    folder.mkdir(exist_ok=True)
    os.utime(folder)  # The cache is pruned by the time of last use.
    os.environ["TORCH_EXTENSIONS_DIR"] = str(folder)
    in_use = os.open(folder, os.O_RDONLY)  # Held until the process ends.
    with contextlib.suppress(BlockingIOError):
        fcntl.flock(in_use, fcntl.LOCK_EX | fcntl.LOCK_NB)
        # PyTorch would wait for ever on the lock of a build that was killed.
        for lock in folder.glob("*/lock"):
            lock.unlink()
    fcntl.flock(in_use, fcntl.LOCK_SH)


def value_of(text: str) -> ast.expr:
    """A word that is no Python literal is a string, since a shell has taken its quotes."""
    try:
        return ast.parse(repr(ast.literal_eval(text)), mode="eval").body
    except (ValueError, SyntaxError):
        return ast.Constant(text)


def replace_constants(tree: ast.Module, constants: Mapping[str, str]) -> None:
    """In the tree and not afterwards, since decorators and other constants use them at once."""
    unused = set(constants)
    for statement in tree.body:
        if not isinstance(statement, (ast.Assign, ast.AnnAssign)):
            continue
        for target in (
            statement.targets if isinstance(statement, ast.Assign) else [statement.target]
        ):
            if isinstance(target, ast.Name) and target.id in constants:
                statement.value = value_of(constants[target.id])
                for node in ast.walk(statement.value):
                    ast.copy_location(node, statement)
                unused.discard(target.id)
    if unused:
        raise SubmissionError(f"--sweep: it has no module-level constant {min(unused)}")


def import_submission(source: Path, constants: Mapping[str, str], cache: Path) -> ModuleType:
    text = source.read_bytes()
    claim_build_folder(cache, text + "".join(map(str, constants.items())).encode())
    sys.path.insert(1, str(source.parent))
    # Last, so that they never hide the user's own modules of the same names.
    sys.path.append(str(Path(__file__).with_name("contest")))
    module = sys.modules["submission"] = ModuleType("submission")
    module.__file__ = str(source)
    tree = ast.parse(text, str(source))
    replace_constants(tree, constants)
    exec(compile(tree, str(source), "exec", dont_inherit=True), vars(module))
    return module


def modules_beside(source: Path) -> set[Path]:
    """Those in its folder that it may import, even in a function that has not run yet."""
    found, unread = set(), [source]
    while unread:
        names: list[str] = []
        # A file that cannot be read or parsed is reported when it is imported.
        with contextlib.suppress(OSError, SyntaxError, ValueError):
            for node in ast.walk(ast.parse(unread.pop().read_bytes())):
                if isinstance(node, ast.Import):
                    names += [alias.name for alias in node.names]
                elif isinstance(node, ast.ImportFrom) and node.module:
                    names += [node.module, *(f"{node.module}.{a.name}" for a in node.names)]
        for name in names:
            path = source.parent.joinpath(*name.split("."))
            for file in (path.with_suffix(".py"), path / "__init__.py"):
                if file not in found and file.is_file():
                    found.add(file)
                    unread.append(file)
    return found


def users_files(source: Path, error: BaseException | None) -> set[str]:
    """The modules that it imports, or failed to, less installed packages and ours."""
    files = [
        vars(module).get("__file__")
        for module in list(sys.modules.values())
        if isinstance(module, ModuleType)
    ]
    files += map(str, modules_beside(source.absolute()))
    if error is not None:
        files += [frame.filename for frame in traceback.extract_tb(error.__traceback__)]
        files.append(getattr(error, "filename", None))
    # What torch.compile and Triton generate is written anew by every run.
    folders = (sysconfig.get_path("stdlib"), str(Path(__file__).parent))
    marks = ("site-packages", "dist-packages", "torchinductor", ".triton")
    return {
        file
        for file in files
        if isinstance(file, str)
        and file.endswith(".py")
        and Path(file).is_absolute()
        and not file.startswith(folders)
        and not any(mark in file for mark in marks)
    }
