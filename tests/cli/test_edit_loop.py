"""What the live viewer does with each save, as the terminal and the title tell it."""

import sys
import time
import unittest

from gray_kernel import gray
from harness import EXAMPLES, SANITIZED
from PIL import Image
from served import ServedTest

SMALL = ("--size", "64")
INVERTS = """// lumascope: --pixels gray8:gray8
__global__ void invert(const unsigned char* in, unsigned char* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  out[i] = 255 - in[i];
}
"""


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

    @unittest.skipIf(SANITIZED, "Python cannot load a sanitized library")
    def test_so_is_one_that_a_reference_imports_in_its_function(self):
        self.write("levels.py", "WHITE = 255\n")
        source = "def reference(image):\n    import levels\n    return levels.WHITE - image\n"
        flags = ("--reference", self.write("r.py", source), "--python", sys.executable)
        self.serve(*SMALL, self.write("k.cu", INVERTS), *flags)
        page = self.watch()
        self.write("levels.py", "WHITE = 200\n")
        self.wait_for_title(page, "· FAIL")
        self.quit(page)

    def test_each_image_of_one_size_has_its_own_hazards(self):
        for name, level in (("a.png", 10), ("b.png", 77), ("c.png", 10)):
            Image.new("L", (48, 32), level).save(self.folder / name)
        race = "__shared__ volatile int s; if (n == 48 * 32 && in[0] == 77 && in[1] == 77) s = i;"
        kernel = self.write("k.cu", INVERTS.replace("out[i] =", race + "out[i] ="))
        self.serve(kernel, "a.png", "b.png", "c.png", "--reference", "none")
        page = self.watch(verdict="UNJUDGED")
        for title in ("b.png · k.cu · FAIL", "c.png · k.cu · UNJUDGED"):
            page.press("DownArrow")
            self.wait_for_title(page, title)
        self.quit(page)

    def test_a_golden_image_gives_no_pass_where_no_pixel_is_judged(self):
        Image.new("L", (48, 32), 10).save(self.folder / "a.png")
        Image.new("L", (48, 32), 245).save(self.folder / "gold.png")
        job = (self.write("k.cu", INVERTS), "a.png", "--reference", "gold.png")
        shot = ("--screenshot", "s.png", "--window", "64", "--frames", "1")
        self.assertNotIn("Nothing judged", self.run_program(*job, *shot).stdout)
        self.run_program(*job, *shot, "--skip-border", "16", code=3)
        self.serve(*job, "--skip-border", "16")
        self.quit(self.watch(verdict="NO VERDICT"))
