"""Reports that answer the question, even when a run is long or cut short."""

import json
import shlex
import signal

from gray_kernel import DARK_GREEN, WRONG_ON_DARK_GREEN, gray
from harness import EXAMPLES, QUICK, ProgramTest

RACE = ("--bench", *QUICK, "--backend", "cpu", "--timing", "cold")
WAITS_AT_13 = gray('if (width == 13) { fclose(fopen("waiting", "w")); sleep(100); }')


class Reports(ProgramTest):
    def test_a_race_ends_with_who_wins(self):
        slow = self.write("slow.cpp", gray("usleep(20000);"))
        text = self.run_program(*RACE, "--size", "32", "--size", "64", "--kernel", "tuned", slow)
        self.assertRegex(
            text.stdout, r"timing +32×32 +64×64\n.*\n.*\ntuned wins: .* as fast as slow.cpp.*\n$"
        )

    def test_a_lone_file_is_held_against_tuned_in_the_text_only(self):
        result = self.run_program(*RACE, "--size", "64", EXAMPLES / "starter.cpp", "--json", "-")
        self.assertRegex(result.stderr, r"starter.cpp is [\d.]+× as fast as the built-in tuned.\n$")
        rows = json.loads(result.stdout)["results"]
        self.assertEqual([row["kernel"] for row in rows], ["starter.cpp"])

    def test_compare_is_in_the_json_and_takes_a_threshold(self):
        old = self.report(*RACE, "--size", "512", "--size", "8")
        old["results"][0].update(median_us=0.001, quartiles_us=[0.001, 0.001])
        again = (*RACE, "--size", "512", "--compare", self.write("old.json", json.dumps(old)))
        report = self.report(*again, code=1)
        (found,) = report["comparison"]
        now = report["results"][0]["median_us"]
        self.assertEqual(
            (found["old_median_us"], found["new_median_us"], found["standing"]),
            (0.001, now, "slower"),
        )
        self.assertAlmostEqual(found["change"], now / 0.001 - 1)
        self.assertEqual([row["width"] for row in report["not_run"]], [8])

        old["results"][0].update(median_us=now / 3, quartiles_us=[now / 3, now / 3])
        self.write("old.json", json.dumps(old))
        text = self.run_program(*again, "--threshold", "100000").stdout
        self.assertIn("1 result of the baseline (tuned 8×8 cold)", text)

    def test_a_baseline_outlives_a_slip_and_another_spelling_of_a_path(self):
        self.write_ppm("in/a.ppm", DARK_GREEN)
        self.run_program(*RACE, "in", "--json", "old.json")
        old = (self.folder / "old.json").read_text()
        again = (*RACE, "--compare", "old.json", "--threshold", "1e6")
        self.run_program(*again, "--size", "8", "--json", "old.json", code=2)
        self.assertEqual((self.folder / "old.json").read_text(), old)
        self.assertEqual(len(self.report(*again, "./in")["comparison"]), 1)

    def test_a_foreign_baseline_gets_a_plain_message(self):
        for content in ('{"name": "package"}', "[1]", '{"schema": "draft-7"}'):
            self.write("old.json", content)
            self.refused(*RACE, "--compare", "old.json", saying="run: make one with --bench --json")

    def test_check_takes_images(self):
        self.write_ppm("good.ppm", (1, 2, 3))
        self.write_ppm("my bad.ppm", DARK_GREEN)
        check = ("--check", self.write("k.cpp", WRONG_ON_DARK_GREEN), "good.ppm")
        self.run_program(*check)
        cases = self.report(*check, "my bad.ppm", code=1)["cases"]
        self.assertEqual([c["image"] for c in cases if c["verdict"] == "fail"], ["my bad.ppm"])
        command = self.run_program(*check, "my bad.ppm", code=1).stdout.splitlines()[-1]
        self.run_program(
            *shlex.split(command)[1:], "--screenshot", "s.png", "--window", "64", code=1
        )


class LongRuns(ProgramTest):
    def start_until_it_waits(self, *mode):
        kernel = self.write("k.cpp", WAITS_AT_13)
        process = self.start(*mode, kernel, "--size", "12", "--size", "13", "--timeout", "100")
        self.wait_for((self.folder / "waiting").exists, "the kernel")
        (self.folder / "waiting").unlink()
        return process

    def interrupt(self, process):
        process.send_signal(signal.SIGINT)
        out, _ = process.communicate(timeout=30)
        self.assertEqual(process.returncode, -signal.SIGINT)
        return out

    def test_ctrl_c_prints_the_results_so_far(self):
        out = self.interrupt(self.start_until_it_waits(*RACE, "--json", "r.json"))
        self.assertRegex(out, r"(?s)12×12, cold.*k.cpp +PASS.*The run was stopped")
        self.assertFalse((self.folder / "r.json").exists())
        out = self.interrupt(self.start_until_it_waits("--check"))
        self.assertIn("k.cpp: no verdict, stopped after 5 cases without a failure", out)

    def test_a_log_gets_a_line_even_while_one_step_lasts(self):
        process = self.start_until_it_waits("--check")
        self.assertRegex(process.stderr.readline(), r"after \d+ s: ")
        self.interrupt(process)

    def test_ctrl_c_leaves_none_of_the_compilers_files(self):
        self.write("cxx", "#!/bin/sh\nmktemp > made.part\nmv made.part made\nsleep 100\n").chmod(
            0o755
        )
        self.env["CXX"] = str(self.folder / "cxx")
        process = self.start("--check", self.write("k.cpp", gray()))
        self.wait_for((self.folder / "made").exists, "the compiler")
        temporary = self.folder / (self.folder / "made").read_text().strip()
        self.assertTrue(temporary.exists())
        self.interrupt(process)
        self.assertFalse(temporary.exists())
