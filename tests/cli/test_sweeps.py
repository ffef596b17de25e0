"""--sweep, on the CPU. test_gpu_bare.py sweeps the launches of CUDA kernels."""

import json

from harness import EXAMPLES, QUICK, ProgramTest

RACE = ("--bench", *QUICK, "--size", "16", "--timing", "cold")


class Sweeps(ProgramTest):
    def setUp(self):
        super().setUp()
        starter = (EXAMPLES / "starter.cpp").read_text().replace("0.2989F", "RED")
        # The wait must outlast a stall of a busy machine, or one slow round would make a tie.
        noting = 'usleep(20 * WAIT); std::ofstream("pid-" + std::to_string(getpid())); '
        self.write(
            "k.cpp",
            "#include <unistd.h>\n#include <fstream>\n#define RED 0.2989F\n#define WAIT 0\n"
            + starter.replace("const std::size_t pixels", noting + "const auto pixels"),
        )

    def test_variants_race_in_one_process_and_the_fastest_right_one_wins(self):
        sweeps = ("--sweep", "WAIT=3000,0", "--sweep", "RED=0.2989F,0.1F")
        result = self.run_program(*RACE, "k.cpp", *sweeps, "--json", "now.json", code=1)
        report = json.loads((self.folder / "now.json").read_text())
        self.assertEqual(
            [(row["kernel"], row["parameters"], row["rank"]) for row in report["results"]],
            [
                ("k.cpp", {"WAIT": "3000", "RED": "0.2989F"}, 2),
                ("k.cpp", {"WAIT": "3000", "RED": "0.1F"}, None),
                ("k.cpp", {"WAIT": "0", "RED": "0.2989F"}, 1),
                ("k.cpp", {"WAIT": "0", "RED": "0.1F"}, None),
            ],
        )
        [winner] = report["winners"]
        self.assertEqual((winner["parameters"]["WAIT"], winner["ties"]), ("0", []))
        self.assertIn("The winner is k.cpp [WAIT=0 RED=0.2989F], with no tie.", result.stdout)
        self.assertEqual(len(list(self.folder.glob("pid-*"))), 1)

        again = self.start(*RACE, "k.cpp", *sweeps[2:], *sweeps[:2], "--compare", "now.json")
        self.assertRegex(again.communicate()[0], r"regressions? in 2 results")

    def test_one_that_fails_on_padded_rows_does_not_win(self):
        self.write(
            "p.cpp",
            """// lumascope: --pixels gray8:gray8 --reference normalise
            #include <unistd.h>
            #define IS_RIGHT 1
            extern "C" void solve(const char* in, int in_pitch, char* out, int width, int height) {
              usleep(2000 * IS_RIGHT);
              for (int i = 0; i < width * height; ++i)
                out[i] = in[i / width * (IS_RIGHT ? in_pitch : width) + i % width];
            }""",
        )
        flags = ("p.cpp", "--pitched", "--sweep", "IS_RIGHT=0,1", "--json", "now.json")
        text = self.run_program(*RACE, *flags, code=1).stdout
        [winner] = json.loads((self.folder / "now.json").read_text())["winners"]
        self.assertEqual(winner["parameters"], {"IS_RIGHT": "1"})
        self.assertNotRegex(text, r"IS_RIGHT=0\] (wins|leads)")

    def test_one_that_does_not_build_or_crashes_does_not_stop_the_rest(self):
        values = "RED=nonsense,(*(volatile float*)0),0.2989F"
        rows = self.report(*RACE, "k.cpp", "--sweep", values, code=1)["results"]
        self.assertIn("k.cpp [RED=nonsense] does not compile", rows[0]["fault"])
        self.assertIn("SIGSEGV", rows[1]["fault"])
        self.assertEqual([row["verdict"] for row in rows], ["fail", "fail", "pass"])

    def test_each_is_checked_and_the_command_for_a_failure_shows_it(self):
        check = ("--check", "--size", "9", "k.cpp", "--sweep", "RED=0.1F,0.2989F")
        kernels = self.report(*check, code=1)["kernels"]
        self.assertEqual(
            [(kernel["parameters"], kernel["verdict"]) for kernel in kernels],
            [({"RED": "0.1F"}, "fail"), ({"RED": "0.2989F"}, "pass")],
        )
        command = self.run_program(*check, code=1).stdout.partition("  lumascope ")[2]
        shown = self.run_program(*command.splitlines()[0].split(), code=1).stdout
        self.assertIn("k.cpp [RED=0.1F]: FAIL", shown)

    def test_variants_share_no_static_variable(self):
        table = "inline volatile float& red() { static volatile float r = RED; return r; }\n"
        self.write(
            "k.cpp", table + (EXAMPLES / "starter.cpp").read_text().replace("0.2989F", "red()")
        )
        rows = self.report(*RACE, "k.cpp", "--sweep", "RED=0.1F,0.2989F", code=1)["results"]
        self.assertEqual([row["verdict"] for row in rows], ["fail", "pass"])

    def test_a_macro_is_defined_where_the_file_defines_it(self):
        source = (EXAMPLES / "starter.cpp").read_text().replace("gray[i] =", "gray[same(T) * i] =")
        head = "template <class T> T same(T t) { return t; }\n#define T \\\n  2\n"
        self.write("k.cpp", head + source)
        rows = self.report(*RACE, "k.cpp", "--sweep", "T=1,1L << 40", code=1)["results"]
        self.assertEqual(rows[0]["verdict"], "pass")
        self.assertRegex(rows[1]["fault"], r"at k\.cpp:14$")

    def test_bad_sweeps_are_refused(self):
        many = ",".join(map(str, range(9)))
        for sweeps, saying in [
            (["RED"], "a name and a value"),
            (["RED=1,,2"], "not an empty one"),
            (["RED=1\n#error"], "one line"),
            (["R D=1"], "not the name of a macro"),
            (["RED=1", "RED=2"], "given twice"),
            ([f"RED={many}", f"WAIT={many}"], "81 combinations, and the most is 64"),
            (["GREEN=1,2"], "never uses GREEN"),
            (["block=0"], "whole number"),
            (["block=32,64"], "launches its own work"),
        ]:
            flags = [word for sweep in sweeps for word in ("--sweep", sweep)]
            self.refused(*RACE, "k.cpp", *flags, saying=saying)
        self.refused(*RACE, "--sweep", "RED=1", saying="needs a kernel file")
        self.refused("k.cpp", "--sweep", "RED=1", saying="needs --check")

    def test_flags_are_recorded_and_a_macro_given_twice_is_pointed_to_sweep(self):
        twice = ("k.cpp", "--kernel-flags=-DT=128", "k.cpp", "--kernel-flags=-DT=1024")
        report = self.report(*RACE, *twice)
        self.assertEqual(report["results"][0]["kernel_flags"], ["-DT=128", "-DT=1024"])
        self.assertIn("--sweep T=128,1024", " ".join(report["notes"]))
