"""A real window under Xvfb, driven by xdotool and read from the X server's own framebuffer."""

import shutil
import struct
import subprocess
import time
import unittest

from harness import ProgramTest
from PIL import Image


@unittest.skipUnless(shutil.which("Xvfb") and shutil.which("xdotool"), "no Xvfb or xdotool")
class WindowTest(ProgramTest):
    backend = ("--backend", "cpu")
    screen_size = "1024x768x24"

    def setUp(self):
        super().setUp()
        self.screen = self.folder.parent / "Xvfb_screen0"
        command = [
            "Xvfb",
            "-displayfd",
            "1",
            "-screen",
            "0",
            self.screen_size,
            "-fbdir",
            self.screen.parent,
            "-noreset",
        ]
        server = subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        )
        self.addCleanup(server.__exit__, None, None, None)
        self.addCleanup(server.terminate)
        self.env["DISPLAY"] = ":" + server.stdout.readline().strip()

    def xdotool(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        return subprocess.run(
            command, env=self.env, capture_output=True, text=True, check=False
        ).stdout.strip()

    def open(self, *arguments, panels=False, verdict="PASS"):
        if not panels:
            self.hide_panels()
        self.process = self.start(*self.backend, "--window", "640x480", *arguments)
        self.window = self.wait_for(
            lambda: self.xdotool("search", "--onlyvisible", "--class", "lumascope"), "the window"
        )
        self.xdotool(
            "windowmove", self.window, 0, 0, "windowfocus", self.window, "mousemove", 320, 240
        )
        self.wait_for_title(verdict)

    def quit(self):
        self.press("ctrl+q")
        err = self.process.communicate(timeout=60)[1]
        self.assertEqual(self.process.returncode, 0, err)
        self.assertNotIn("Vulkan validation", err)
        return err

    def press(self, *keys):
        self.xdotool("key", *keys)

    def shows_dialog(self):
        # The X server paints the pointer into the screen, so look just left of the middle.
        screen = self.snapshot()
        return sum(screen.getpixel((x, 240))[0] in range(25, 60) for x in range(295, 315)) > 10

    def answer(self, keys, text):
        self.press(keys)
        self.wait_for(self.shows_dialog, "the dialog")
        time.sleep(1)
        self.xdotool("type", text)
        self.press("Return")
        time.sleep(1)

    def snapshot(self):
        xwd = self.screen.read_bytes()
        header = struct.unpack_from(">20I", xwd)
        pixels = xwd[header[0] + 12 * header[19] :]
        layout = {32: "BGRX", 16: "BGR;16"}[header[11]]
        return Image.frombytes("RGB", header[4:6], pixels, "raw", layout, header[12])

    def pixel(self, x, y):
        return self.snapshot().getpixel((x, y))

    def wait_for_pixel(self, x, y, colour):
        self.wait_for(
            lambda: max(abs(a - b) for a, b in zip(self.pixel(x, y), colour, strict=True)) <= 1,
            f"{colour} at {x}, {y}",
        )

    def wait_for_title(self, words):
        self.wait_for(
            lambda: words in self.xdotool("getwindowname", self.window), f"'{words}' in the title"
        )
