import os
import re
import signal
import subprocess
import time

from harness import PROGRAM, ROOT, SAMPLES, ProgramTest, has_gpu, read_floats

SMALL = ("--size", "64", "--window", "320x200")


class Usage(ProgramTest):
    def test_version(self):
        self.assertRegex(self.run_program("--version").stdout, r"^lumascope \d+\.\d+\.\d+\n$")

    def test_every_flag_is_documented(self):
        manual = (ROOT / "docs/command-line.md").read_text()
        for flag in set(re.findall(r"--[a-z-]+", self.run_program("--help").stdout)):
            self.assertIn(flag, manual)

    def test_completion_offers_flags_and_values(self):
        def offers(previous, word):
            script = '. "$0"; _lumascope "$1" "$2" "$3"; echo "${COMPREPLY[*]}"'
            command = [
                "bash",
                "-c",
                script,
                ROOT / "assets/lumascope.bash",
                PROGRAM,
                word,
                previous,
            ]
            return subprocess.check_output(command, text=True).split()

        self.assertEqual(offers("lumascope", "--ben"), ["--bench"])
        usage = " ".join(self.run_program("--help").stdout.split())
        for flag in ("--generate", "--weights", "--backend", "--transport", "--view", "--layout"):
            self.assertIn(", ".join(offers(flag, "")), usage)

    def test_bad_usage_gets_one_line(self):
        for arguments, saying in [
            (["--frobnicate"], "--frobnicate"),
            (["--size", "12y"], "not a size"),
            (["--size", "70000x1"], "too large"),
            (["--size"], "--size"),
            (["--weights", "1,2"], "three finite numbers"),
            (["--atol", "nan"], "--atol"),
            (["--frames", "0"], "--frames"),
            (["--view", "sideways"], "split, wipe"),
            (["--bench", "--check"], "together"),
            (["--huge"], "--check"),
            (["--bench", "--backend", "cpu", "--kernel", "quick"], "tuned, naive"),
            (["--bench", "--kernel", "absent.cu"], "absent.cu"),
            (["--backend", "cpu", "--transport", "zero-copy"], "needs the cuda back end"),
            (["-o", "out.png"], "needs an image"),
            (["--screenshot", "out.jpg"], ".png"),
            (["--bench", "--json", "absent/out.json"], "folder"),
            (["absent.png"], "absent.png"),
        ]:
            with self.subTest(arguments):
                self.refused(*arguments, saying=saying)

    def test_an_unreadable_image_gets_one_line_in_every_mode(self):
        self.write("notes.png", "not an image")
        for mode in ([], ["-o", "out.png"], ["--screenshot", "out.png"], ["--bench"]):
            with self.subTest(mode):
                self.refused("notes.png", *mode, saying="notes.png")
        self.assertEqual(self.files_in("."), ["notes.png"])

    def test_without_a_display_it_runs_offscreen_and_says_so(self):
        result = self.run_program(*SMALL)
        self.assertRegex(result.stdout, r"120 frames: .* GB/s.*\nPASS")
        self.assertRegex(result.stderr, "no display.*--screenshot")

    def test_headless_modes_leave_settings_alone(self):
        self.run_program(*SMALL, "--screenshot", "shot.png", "--frames", "1")
        self.assertEqual(
            (self.folder / "shot.png").read_bytes()[16:24], bytes.fromhex("00000140 000000c8")
        )
        self.assertFalse(self.config.exists())
        self.assertEqual(self.files_in("."), ["shot.png"])


class Converting(ProgramTest):
    def test_values_are_exact(self):
        self.write_ppm("in.ppm", (255, 0, 0), (0, 255, 0), (0, 0, 255), (51, 51, 51))
        self.run_program("in.ppm", "-o", "out.npy", "--weights", "bt709")
        for got, want in zip(
            read_floats(self.folder / "out.npy"), [0.2126, 0.7152, 0.0722, 0.2], strict=True
        ):
            self.assertAlmostEqual(got, want, delta=1e-7)

    def test_a_photograph(self):
        photograph = SAMPLES / "images/photos/chelsea.png"
        if not photograph.exists():
            self.skipTest("LUMASCOPE_SAMPLES has no sample images")
        self.run_program(photograph, "-o", "out.npy")
        gray = read_floats(self.folder / "out.npy")
        self.assertEqual(len(gray), 451 * 300)
        self.assertAlmostEqual(
            gray[0], (0.2989 * 143 + 0.587 * 120 + 0.114 * 104) / 255, delta=1e-7
        )

    def test_a_batch_goes_on_past_a_bad_file(self):
        self.write_ppm("in/a.ppm", (1, 2, 3))
        self.write("in/b.ppm", "P6 9 9 255\n")
        self.write_ppm("in/c.ppm", (1, 2, 3))
        result = self.run_program("in", "-o", "out", "--format", "npy", code=2)
        self.assertIn("b.ppm", result.stderr)
        self.assertEqual(self.files_in("out"), ["a.npy", "c.npy"])

    def test_clipping_is_counted(self):
        self.write_ppm("in.ppm", (255, 255, 255), (0, 0, 0))
        self.assertIn(
            "1 pixel", self.run_program("in.ppm", "-o", "out.png", "--weights", "1,1,1").stderr
        )

    def test_no_mode_overwrites_an_input(self):
        before = self.write_ppm("in.png", (1, 2, 3)).read_bytes()
        for mode in (["-o"], ["--screenshot"], ["--bench", "--json"]):
            self.refused("in.png", *mode, "./in.png", saying="in.png")
        self.assertEqual((self.folder / "in.png").read_bytes(), before)

    def test_no_output_replaces_a_kernel_or_a_file_of_another_kind(self):
        self.write_ppm("in.ppm", (1, 2, 3))
        self.run_program("in.ppm", "-o", "photo.png")
        self.write("mine.cpp", "// A day's work")
        (self.folder / "link.png").symlink_to("mine.cpp")
        self.write_ppm("out/in.png", (4, 5, 6))

        def contents():
            return {path: path.read_bytes() for path in self.folder.rglob("*.*")}

        before = contents()
        for arguments in [
            ("--check", "--json", "mine.cpp"),
            ("--bench", "--json", "photo.png"),
            ("--info", "--json", "in.ppm"),
            ("--screenshot", "link.png"),
            ("--screenshot", "new.png", "--json", "photo.png"),
            ("in.ppm", "-o", "link.png"),
            ("in.ppm", "-o", "out/"),
            ("--generate", "bars", "-o", "link.png"),
        ]:
            with self.subTest(arguments):
                self.refused(*arguments, saying="is not replaced")
        self.assertEqual(contents(), before)
        for _ in range(2):
            self.run_program("--info", "--json", "report")
            self.run_program("in.ppm", "-o", "photo.png")

    def test_noise_follows_its_seed(self):
        def noise(seed):
            self.run_program("--generate", "noise", "--size", "9x5", "--seed", seed, "-o", "n.npy")
            return read_floats(self.folder / "n.npy")

        self.assertEqual(noise(3), noise(3))
        self.assertNotEqual(noise(3), noise(4))


class Faults(ProgramTest):
    def test_a_forced_device_never_falls_back(self):
        self.env["CUDA_VISIBLE_DEVICES"] = ""
        for forced in (["--backend", "cuda"], ["--device", "0"], ["--transport", "zero-copy"]):
            self.refused("--bench", *forced, code=3, saying="NVIDIA driver")

    def test_a_missing_vulkan_driver_stops_only_the_viewer(self):
        self.env["VK_DRIVER_FILES"] = str(self.folder / "none.json")
        self.refused("--screenshot", "out.png", code=3, saying="mesa-vulkan-drivers")
        self.assertIn("no Vulkan driver", self.run_program("--info").stdout)
        self.assertEqual(self.report("--check", "--size", "5")["verdict"], "pass")

    def test_an_old_cuda_driver_is_named(self):
        if has_gpu():
            self.skipTest("a real driver is installed")
        self.write(
            "old.cpp",
            'extern "C" int cuDriverGetVersion(int* v) { *v = 11040; return 0; }\n'
            'extern "C" int cuInit(unsigned) { return 0; }',
        )
        compiler = os.environ.get("CXX", "c++")
        subprocess.run(
            [compiler, "-shared", "-fPIC", "old.cpp", "-o", "libcuda.so.1"],
            cwd=self.folder,
            check=True,
        )
        self.env["LD_LIBRARY_PATH"] = str(self.folder)
        self.refused("--bench", "--backend", "cuda", code=3, saying="too old: it runs CUDA 11.4")
        self.assertIn("too old", self.run_program("--check", "--size", "5").stdout)

    def test_an_image_too_large_for_the_display_is_named(self):
        self.refused("--size", "65535x2", "--screenshot", "out.png", code=3, saying="too large")

    def test_a_closed_stdout_is_an_error_and_keeps_the_json(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        for how in ({"stdout": writer}, {"preexec_fn": lambda: os.close(1)}):
            result = self.run_program("--check", "--size", "5", "--json", "out.json", code=2, **how)
            self.assertIn("cannot write to stdout", result.stderr)
            (self.folder / "out.json").unlink()

    def test_signals_end_it_cleanly(self):
        for sent, mode in [
            (
                signal.SIGINT,
                ["--bench", "--size", "64", "--budget", "100", "--noise", "0", "--json", "o"],
            ),
            (signal.SIGTERM, [*SMALL, "--frames", "1000000", "--screenshot", "o.png"]),
        ]:
            process = self.start(*mode)
            time.sleep(2)
            process.send_signal(sent)
            self.assertIn("stopped by a signal", process.communicate(timeout=60)[1])
            self.assertEqual(process.returncode, -sent)
            self.assertEqual(self.files_in("."), [])
