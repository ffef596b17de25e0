"""What the live viewer does with each save, as the terminal and the title tell it."""

import sys
import time
import unittest

from gray_kernel import gray
from harness import EXAMPLES, SANITIZED
from served import ServedTest

SMALL = ("--size", "64")


class EditLoop(ServedTest):
    def test_the_terminal_hears_of_errors_and_of_each_verdict(self):
        starter = (EXAMPLES / "starter.cpp").read_text()
        self.serve(*SMALL, self.write("k.cpp", starter))
        page = self.watch()
        self.write("k.cpp", starter.replace("0.2989F", "kMissing"))
        self.wait_for_title(page, "BUILD FAILED")
        self.write("k.cpp", starter.replace("0.2989F", "0.1F"))
        self.wait_for_title(page, "· FAIL")
        terminal = self.quit(page)
        self.assertEqual(terminal.count("k.cpp does not compile"), 1)
        self.assertRegex(terminal, r"(?s)kMissing.*k.cpp: FAIL at 64×64, \d+ ms after the save")

    @unittest.skipIf(SANITIZED, "the comparison would take minutes")
    def test_a_failure_in_the_comparison_stands_until_the_next_build(self):
        self.serve(*SMALL, self.write("k.cpp", gray("if (width == 1024) out[0] = 9;")))
        page = self.watch()
        page.press("M")
        self.wait_for(lambda: "· FAIL" in page.news["title"], "the comparison", seconds=200)
        self.write("k.cpp", gray())
        self.wait_for_title(page, "· PASS")
        self.quit(page)

    def test_a_fail_stands_while_the_next_run_is_slow(self):
        slow = gray('out[0] = 9; while (access("hold", F_OK) == 0) usleep(1000);')
        self.serve(*SMALL, self.write("k.cpp", slow), "--timeout", "100")
        page = self.watch(verdict="FAIL")
        self.write("hold", "")
        # After a second, the last result is taken off the canvas.
        time.sleep(2)
        self.assertIn("· FAIL", page.news["title"])
        (self.folder / "hold").unlink()
        self.quit(page)

    @unittest.skipIf(SANITIZED, "Python cannot load a sanitized library")
    def test_a_module_that_a_python_kernel_imports_is_followed(self):
        starter = (EXAMPLES / "starter.py").read_text().replace("0.2989", "colours.RED")
        self.write("colours.py", "RED = 0.2989\n")
        kernel = self.write("k.py", starter.replace("import torch", "import colours, torch"))
        self.serve(*SMALL, kernel, "--python", sys.executable)
        page = self.watch()
        self.write("colours.py", "RED = (\n")
        self.wait_for_title(page, "BUILD FAILED")
        self.write("colours.py", "RED = 0.1\n")
        self.wait_for_title(page, "· FAIL")
        self.quit(page)
