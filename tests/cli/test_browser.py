"""The page of --serve in a real Firefox, behind a proxy with another port and a path prefix."""

import base64
import io
import random
import shutil
import unittest
from pathlib import Path

from harness import BACKGROUND, BARS, BLUE, CYAN, YELLOW, read_floats
from PIL import Image
from proxy import Proxy
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.wheel_input import ScrollOrigin
from served import ServedTest

RATIO = 2
CANVAS = "document.getElementById('screen')"
KEYBOARD = "document.getElementById('keyboard')"
DROP = """
const [name, base64] = arguments;
const dataTransfer = new DataTransfer();
dataTransfer.items.add(new File([Uint8Array.fromBase64(base64)], name));
document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
"""


@unittest.skipUnless(shutil.which("firefox") and shutil.which("geckodriver"), "no Firefox")
class Browser(ServedTest):
    def open(self, *arguments):
        self.serve(*arguments)
        self.proxy = Proxy(self.url, prefix="/user/ada/proxy")
        self.addCleanup(self.proxy.close)
        options = webdriver.FirefoxOptions()
        options.add_argument("-headless")
        options.set_preference("layout.css.devPixelsPerPx", str(RATIO))
        options.set_preference("browser.download.folderList", 2)
        options.set_preference("browser.download.dir", str(self.folder))
        options.set_preference("browser.download.alwaysOpenPanel", False)
        env = {**self.env, "HOME": str(self.folder.parent)}
        # conda-forge has only a script on the path, and leaves Firefox to find GTK by itself.
        prefix = Path(shutil.which("firefox")).parents[1]
        if (program := prefix / "bin/FirefoxApp/firefox").exists():
            options.binary_location = str(program)
            env["LD_LIBRARY_PATH"] = str(prefix / "lib")
        service = webdriver.FirefoxService(shutil.which("geckodriver"), env=env)
        self.browser = webdriver.Firefox(options, service)
        self.addCleanup(self.browser.quit)
        self.browser.set_window_size(500, 400)
        self.browser.get(self.proxy.url)
        self.wait_for(lambda: "PASS" in self.browser.title, "the first verdict")

    def script(self, expression):
        return self.browser.execute_script(f"return {expression}")

    def screen(self):
        """What the user sees, in the display's pixels."""
        shot = Image.open(io.BytesIO(self.browser.get_screenshot_as_png())).convert("RGB")
        # A screenshot is rounded up to whole CSS pixels.
        page = self.script("document.body.getBoundingClientRect()")
        return shot.crop((0, 0, round(page["width"] * RATIO), round(page["height"] * RATIO)))

    def wait_for_colour(self, x, y, colour):
        """`x` and `y` are from the middle of the page."""

        def pixel():
            screen = self.screen()
            return screen.getpixel((screen.width // 2 + x, screen.height // 2 + y))

        self.wait_for(lambda: pixel() == colour, f"{colour} at {x}, {y}")

    def wait_until_frame_fills_tab(self):
        self.wait_for(
            lambda: self.script(f"[{CANVAS}.width, {CANVAS}.height]") == list(self.screen().size),
            "a frame of the tab's size",
        )

    def press(self, key, modifier=None):
        keys = ActionChains(self.browser)
        if modifier:
            keys.key_down(modifier).send_keys(key).key_up(modifier).perform()
        else:
            keys.send_keys(key).perform()

    def drop(self, name, content):
        self.browser.execute_script(DROP, name, base64.b64encode(content).decode())

    def test_the_whole_viewer_works_in_a_tab(self):
        # Starting Firefox takes longer than all the steps together.
        self.open(*BARS)
        self.wait_until_frame_fills_tab()
        self.check_keys_and_mouse()
        self.check_reconnection()
        self.check_exact_pixels_after_a_resize()
        self.check_drop_paste_and_download()
        self.press("q", Keys.ALT)
        self.ended()

    def check_keys_and_mouse(self):
        # At actual size the bars are 40 pixels wide, and yellow is from -120 to -80.
        self.press("0", Keys.CONTROL)
        self.wait_for_colour(-170, 0, BACKGROUND)
        self.wait_for_colour(-100, 0, YELLOW)
        canvas = self.browser.find_element("id", "screen")
        ActionChains(self.browser).drag_and_drop_by_offset(canvas, -40 // RATIO, 0).perform()
        self.wait_for_colour(-100, 0, CYAN)
        origin = ScrollOrigin.from_element(canvas)
        ActionChains(self.browser).scroll_from_origin(origin, 0, -300).perform()
        self.wait_for_colour(-200, 0, CYAN)
        self.press("-")
        self.wait_for_colour(-100, 0, CYAN)

    def check_reconnection(self):
        veil = self.browser.find_element("id", "veil")
        self.proxy.cut()
        self.wait_for(lambda: "is lost" in veil.text, "the page to say so")
        self.assertEqual(self.browser.title, "Lumascope")
        self.wait_for_colour(-100, 100, BACKGROUND)
        self.proxy.is_cut = False
        self.wait_for_colour(-100, 0, CYAN)
        self.wait_for(lambda: "PASS" in self.browser.title, "the verdict again")

    def check_exact_pixels_after_a_resize(self):
        before = self.screen().size
        self.browser.set_window_size(540, 420)
        self.wait_for(lambda: self.screen().size != before, "the tab to grow")
        self.wait_until_frame_fills_tab()
        width, height = self.screen().size
        noise = Image.frombytes(
            "RGB", (width, height), random.Random(1).randbytes(width * height * 3)
        )
        self.drop("noise.ppm", b"P6 %d %d 255\n" % noise.size + noise.tobytes())
        self.press("f")
        # Labels cover the edges.
        middle = (0, 160, width, height - 160)
        expected = noise.crop(middle).tobytes()
        self.wait_for(lambda: self.screen().crop(middle).tobytes() == expected, "the very pixels")

    def check_drop_paste_and_download(self):
        name = "<img src=x onerror=alert(1)>.ppm"
        self.drop(name, b"P6 64 48 255\n" + bytes(BLUE) * 64 * 48)
        self.wait_for(lambda: self.browser.title.startswith(name), "the name, as text")
        self.wait_for_colour(0, -40, BLUE)

        canvas = self.browser.find_element("id", "screen")
        ActionChains(self.browser).move_to_element_with_offset(canvas, 0, -12).perform()
        self.press("s", Keys.ALT)
        self.wait_for(lambda: canvas.value_of_css_property("cursor") == "text", "the name's field")
        self.press("é-")
        # Copying from the page's own field is the way to fill the clipboard without a prompt.
        self.script(f"({KEYBOARD}.value = 'gray.npy', {KEYBOARD}.select())")
        self.assertTrue(self.script("document.execCommand('copy')"))
        self.script(f"{KEYBOARD}.value = ''")
        self.press("v", Keys.CONTROL)
        self.press(Keys.ENTER)
        saved = self.folder / "é-gray.npy"
        self.wait_for(lambda: saved.exists() and saved.stat().st_size > 0, "the download")
        self.assertAlmostEqual(read_floats(saved)[0], 0.114)
