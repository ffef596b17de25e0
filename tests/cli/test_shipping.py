"""The package and the library, used from outside the checkout."""

import os
import shutil
import subprocess
import tarfile
import unittest
from pathlib import Path

from harness import PROGRAM, ROOT, SANITIZED, ProgramTest

BUILD = Path(PROGRAM).parents[1]


@unittest.skipIf(SANITIZED, "a sanitized build is not shipped")
class Shipping(ProgramTest):
    def call(self, *command, **options):
        result = subprocess.run(
            command, cwd=self.folder, capture_output=True, text=True, check=False, **options
        )
        self.assertEqual(result.returncode, 0, result.stdout + result.stderr)
        return result.stdout

    def build_consumer(self, *options):
        self.call("cmake", "-S", ROOT / "tests/consumer", "-B", "consumer", "-G", "Ninja", *options)
        self.call("cmake", "--build", "consumer")
        self.assertRegex(self.call("consumer/consumer"), "^(right|no GPU)")

    def test_the_library_through_find_package(self):
        self.call("cmake", "--install", BUILD, "--component", "library", "--prefix", "prefix")
        self.build_consumer(f"-DCMAKE_PREFIX_PATH={self.folder}/prefix")

    def test_the_library_through_fetch_content(self):
        # A repository of the working tree, so that uncommitted changes are tested too.
        for name in ("cuda", "cmake"):
            shutil.copytree(ROOT / name, self.folder / "upstream" / name)
        shutil.copy(ROOT / "CMakeLists.txt", self.folder / "upstream")
        git = (
            "git",
            "-C",
            "upstream",
            "-c",
            "user.name=test",
            "-c",
            "user.email=test@example.invalid",
        )
        self.call(*git, "init", "--initial-branch=main")
        self.call(*git, "add", ".")
        self.call(*git, "commit", "--no-gpg-sign", "-m", "Snapshot")
        self.build_consumer(f"-DLUMASCOPE_URL=file://{self.folder}/upstream")

    def test_the_package_runs_anywhere_on_its_own_libraries(self):
        self.call("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", self.folder)
        (package,) = self.folder.glob("lumascope-*-linux-x86_64.tar.gz")
        self.assertLessEqual(package.stat().st_size, 30e6)
        with tarfile.open(package) as archive:
            archive.extractall(self.folder / "any where", filter="data")
        (root,) = (self.folder / "any where").iterdir()
        for path in (
            "applications/lumascope.desktop",
            "bash-completion/completions/lumascope",
            "lumascope/licences/imgui",
        ):
            self.assertTrue((root / "share" / path).exists(), path)

        env = {
            "PATH": os.defpath,
            "HOME": str(self.folder),
            "LD_DEBUG": "files",
            "LD_DEBUG_OUTPUT": "loaded",
        }
        program = root / "bin/lumascope"
        self.assertIn(
            "PASS", self.call(program, "--bench", "--size", "64", "--budget", "0.01", env=env)
        )
        loaded = "".join(log.read_text() for log in self.folder.glob("loaded.*"))
        self.assertIn(str(root), loaded)
        self.assertNotIn(str(ROOT), loaded)

        # Of the processes that a kernel file takes, only the program may load bundled libraries.
        self.write("k.cpp", f'#include "{root}/share/lumascope/kernels/starter.cpp"\n')
        env = {**env, "CXX": os.environ.get("CXX", "c++")}
        for log in self.folder.glob("loaded.*"):
            log.unlink()
        self.assertIn(
            "PASS", self.call(program, "--check", "--size", "9", "--kernel", "k.cpp", env=env)
        )
        users = [
            log for log in self.folder.glob("loaded.*") if "lumascope/private" in log.read_text()
        ]
        self.assertEqual(len(users), 1)
