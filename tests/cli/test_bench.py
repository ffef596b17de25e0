import json

from gray_kernel import gray
from harness import QUICK, ProgramTest

BENCH = ("--bench", *QUICK)


class Bench(ProgramTest):
    def test_json_keeps_its_contract(self):
        report = self.report(
            *BENCH, "--size", "640x360", "--size", "33", "--kernel", "all", "--pitched"
        )
        self.assertEqual(report["schema"], 1)
        self.assertLessEqual({"backend", "device", "driver", "version", "method"}, report.keys())
        rows = report["results"]
        kernels = {row["kernel"] for row in rows}
        self.assertLessEqual({"tuned", "naive"}, kernels)
        self.assertEqual(len(rows), len(kernels) * 2 * 2 * 2)
        self.assertEqual({row["timing"] for row in rows}, {"cold", "sustained"})
        for row in rows:
            self.assertEqual(row["verdict"], "pass")
            self.assertAlmostEqual(
                row["gbps"], 16 * row["width"] * row["height"] / row["median_us"] / 1e3
            )
            low, high = row["ci95_us"]
            self.assertTrue(row["min_us"] <= low <= row["median_us"] <= high)
            self.assertIn(
                row["against_best"]["standing"], {"faster", "slower", "indistinguishable"}
            )
        self.assertLessEqual(
            {"read only", "write only"}, {row["name"] for row in report["ceilings"]}
        )

    def test_the_table_is_aligned_and_names_the_device(self):
        lines = self.run_program(*BENCH, "--size", "256", "--timing", "cold").stdout.splitlines()
        self.assertRegex(lines[0], " · (cpu|cuda)")
        self.assertEqual(lines[2], "256×256, cold")
        self.assertEqual(lines[3].index("verdict"), lines[4].index("PASS"))

    def test_gpumode_timing_reuses_one_buffer_and_ranks_by_the_mean(self):
        report = self.report(*BENCH, "--size", "300", "--timing", "gpumode", "--kernel", "all")
        rows = sorted(report["results"], key=lambda row: row["rank"])
        self.assertEqual({(row["timing"], row["buffers"]) for row in rows}, {("gpumode", 1)})
        means = [row["mean_us"] for row in rows]
        self.assertEqual(means, sorted(means))
        self.assertAlmostEqual(rows[0]["against_best"]["speedup"], means[1] / means[0])
        self.assertGreater(report["method"]["timer_step_us"], 0)

    def test_gpumode_timing_gives_every_launch_a_whole_new_input(self):
        gives_up = "static float last; static int same; same = in[0] == last ? same + 1 : 0;"
        kernel = self.write("k.cpp", gray(gives_up + "last = in[0]; if (same > 5) _exit(1);"))
        race = (*BENCH, "--size", "300", "--backend", "cpu", kernel, "--timing")
        self.run_program(*race, "gpumode")
        self.run_program(*race, "cold", code=1)

    def test_no_kernel_is_above_the_floor_that_is_shown(self):
        for row in self.report(*BENCH, "--size", "16", "--size", "512")["results"]:
            self.assertLessEqual(row["floor_share"] or 0, 1)

    def test_a_tiny_footprint_is_labelled_cache_warm(self):
        rows = self.report(*BENCH, "--size", "8")["results"]
        self.assertEqual(
            {row["timing"]: row["cache_warm"] for row in rows}, {"cold": False, "sustained": True}
        )

    def test_a_loaded_image_with_an_awkward_name(self):
        name = self.write_ppm('a "%s" ## $(b) é.ppm', (1, 2, 3), (4, 5, 6))
        (row,) = self.report(*BENCH, name, "--timing", "cold")["results"]
        self.assertEqual((row["width"], row["height"], row["verdict"]), (2, 1, "pass"))

    def test_images_of_one_size_are_told_apart(self):
        images = [self.write_ppm(name, (1, 2, 3)).name for name in ("a.ppm", "b.ppm")]
        run = (*BENCH, *images, "--timing", "cold")
        old = self.report(*run)
        self.assertEqual([row["image"] for row in old["results"]], images)
        for row, median in zip(old["results"], (7e6, 9e6), strict=True):
            row["median_us"] = median
        self.write("old.json", json.dumps(old))
        text = self.run_program(*run, "--compare", "old.json").stdout
        self.assertRegex(text, r"a\.ppm .* 7000000.*\n.*b\.ppm .* 9000000")

    def test_compare(self):
        run = (*BENCH, "--size", "512", "--timing", "cold")
        old = self.report(*run)

        def against(factor, device, code):
            row = {**old["results"][0], "quartiles_us": [0, 0]}
            row["median_us"] *= factor
            self.write("old.json", json.dumps({**old, "device": device, "results": [row]}))
            return self.run_program(*run, "--compare", "old.json", code=code)

        slower = against(1e-3, old["device"], 1)
        self.assertIn("REGRESSION", slower.stdout)
        self.assertNotIn("another device", slower.stderr)
        self.assertIn("another device", against(1e3, "Other", 0).stderr)
        for other_work in ({"out_size": "64x64"}, {"batch": 8}):
            rows = [old["results"][0] | other_work]
            self.write("old.json", json.dumps({**old, "results": rows}))
            self.assertIn(
                "in common", self.run_program(*run, "--compare", "old.json", code=2).stderr
            )
        old["results"][0]["args"] = {"radius": 3}
        self.assertIn("other values of --arg", against(1e3, old["device"], 0).stderr)
        self.write("old.json", "{}")
        self.refused(*run, "--compare", "old.json", saying="old.json")

    def test_pipeline_splits_a_frame(self):
        rows = self.report(*BENCH, "--pipeline", "--size", "200", "--window", "320x200")["results"]
        self.assertEqual(rows[-1]["transport"], "staged")
        for row in rows:
            self.assertEqual(row["verdict"], "pass")
            self.assertIn("handover_us", row)
            for part in ("kernel_us", "verify_us", "draw_us"):
                self.assertGreater(row[part], 0)
