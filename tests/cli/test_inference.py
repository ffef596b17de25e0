"""How bare __global__ functions are read. --info tells that without a GPU."""

import re
import shlex

import numpy as np
from bare_kernels import BYTES, KERNELS, in_2d
from harness import EXAMPLES, ROOT, ProgramTest
from launch_shapes import FLAT, OTHER_SIZES, SHAPES
from survey_kernels import SURVEY

CHECK = ("--check", "--backend", "cpu", "--size", "33x7", "--generate", "noise")


class Inference(ProgramTest):
    def reading(self, source, *flags):
        return self.report("--info", "--kernel", self.write("k.cu", source), *flags)

    def roles(self, report):
        return " ".join(argument["role"] for argument in report["arguments"])

    def refuses(self, source, *flags, saying):
        self.refused("--info", "--kernel", self.write("k.cu", source), *flags, saying=saying)

    def test_each_shape_is_read(self):
        for name, kernel in KERNELS.items():
            with self.subTest(name):
                report = self.reading(kernel.source, *kernel.flags)
                self.assertEqual(
                    (report["entry"], report["pixels"], report["dimensions"], self.roles(report)),
                    kernel[:4],
                )
                self.assertIn(f"weights {kernel.weights}", report["assumed"])
                self.assertNotIn("\n", report["assumed"])

    def test_a_file_reads_the_same_however_it_was_saved(self):
        def without_line_numbers(report):
            lines = [{**line, "line": 0} for line in report["cost"]["lines"]]
            return {**report, "cost": lines}

        clean = without_line_numbers(self.reading(BYTES))
        for name, saved in [
            ("Windows", b"\xef\xbb\xbf" + BYTES.replace("\n", "\r\n").encode()),
            ("Latin-1", b"// gr\xfc\xdf\n" + BYTES.encode()),
            ("an old one in a comment", "/* __global__ void old(int* a) {} */\n" + BYTES),
            ("an old one turned off", "#if 0\n__global__ void old(int* a) {}\n#endif\n" + BYTES),
            ("solve in a comment", "// This will solve (a) and (b).\n" + BYTES),
            ("declared first", BYTES.partition(" {")[0] + ";\n" + BYTES),
        ]:
            with self.subTest(name):
                self.assertEqual(without_line_numbers(self.reading(saved)), clean)

    def test_what_a_parameter_does_goes_before_its_position(self):
        source = BYTES.replace("int width, int height", "int q, int p")
        report = self.reading(source.replace("width", "p").replace("height", "q"))
        self.assertEqual(self.roles(report), "input output height width")

    def test_a_mistake_is_not_read_as_a_design(self):
        def flat(name="gray", bound="i < n", red=0, at="i", more=""):
            return f"""__global__ void {name}(unsigned char* in, unsigned char* out, int n) {{
                int i = blockIdx.x * blockDim.x + threadIdx.x;
                if ({bound})
                    out[{at}] = .299f * in[3*i + {red}] + .587f * in[3*i + 1]
                              + .114f * in[3*i + {2 - red}];
                {more}
            }}
            void run(unsigned char* a, unsigned char* b, int w, int h) {{
                {name}<<<w, 256>>>(a, b, w * h);
            }}"""

        plain = "(in=input, out=output, n=pixels): rgb8, weights bt601, 1-D, block 256"
        for mistake in [
            {"bound": "3 * i < n"},
            {"bound": "i < 3 * n"},
            {"name": "rgb2gray", "red": 2},
            {"at": "3 * i"},
            {"more": "in[3 * i] = 0;"},
        ]:
            with self.subTest(mistake):
                self.assertEqual(
                    "(" + self.reading(flat(**mistake))["assumed"].partition("(")[2], plain
                )

    def test_in_doubt_there_is_no_verdict_and_each_reading_has_its_flag(self):
        swapped = BYTES.replace("rgb2gray", "k").replace("0.299f", "RED")
        swapped = swapped.replace("0.114f", "0.299f").replace("RED", "0.114f")
        third = f"""__global__ void k(const uchar3* p, unsigned char* q, int n) {{ {FLAT}
            if (3 * i < n) q[i] = .299f * p[i].x + .587f * p[i].y + .114f * p[i].z;
        }}"""
        for source in (swapped, third):
            file = self.write("k.cu", source)
            message = self.run_program(*CHECK, file, code=3).stderr
            design, mistake = map(shlex.split, re.findall(r"--(?:pixels|arg) \S+", message))
            self.run_program(*CHECK, file, *design)
            self.run_program(*CHECK, file, *mistake, code=1)

    def test_a_broken_gray_is_still_judged_as_one(self):
        for right, wrong in [
            ("3*i", "i"),
            ("3*i", "2*i"),
            ("3*i", "y * width + 3*x"),
            ("y * width", "y"),
            ("||", "&&"),
            ("output[i]", "output[x * height + y]"),
            ("blockIdx.x * blockDim.x + ", ""),
            ("= 0.299f", "= 255 * 0.299f"),
        ]:
            with self.subTest(wrong):
                report = self.reading(BYTES.replace("rgb2gray", "k").replace(right, wrong))
                self.assertEqual((report["reference"], report["pixels"]), (None, "rgb8"))

    def test_what_no_launch_of_ours_can_suit_is_refused(self):
        fixed = "const int width = 640, height = 480;\n" + BYTES.replace(
            ", int width, int height", ""
        )
        self.refuses(fixed, saying="size built in")
        unset = "__device__ float red, other;\n" + BYTES.replace("0.299f", "red")
        self.refuses(unset, saying="for float red: say so, as with --arg red=0.7")
        for declared, use in [
            ("__constant__ float table[256];", "table[input[3*i]]"),
            ("__device__ int table[3]; void f() { cudaMemcpyToSymbol(table, 0, 12); }", "table[0]"),
        ]:
            self.refuses(declared + BYTES.replace("0.299f", use), saying="--arg table=")
        counter = "__device__ int dark; void reset() { cudaMemcpyToSymbol(dark, 0, 4); }"
        self.reading(counter + BYTES.replace("int i =", "atomicAdd(&dark, 1); int i ="))
        layers = BYTES.replace("blockIdx.y * blockDim.y + threadIdx.y", "blockIdx.z")
        self.assertEqual(self.reading(layers)["grid"], [8, 1, 1080])
        self.reading(BYTES.replace("int i = y", "int i = blockIdx.z * width * height + y"))

    def test_a_format_that_belies_the_inputs_name_is_put_in_doubt(self):
        named = BYTES.replace("input", "rgb")
        blue_first = named.replace("output[i] =", "int b = rgb[3*i], r = rgb[3*i + 2]; output[i] =")
        blue_first = blue_first.replace("f * rgb[3*i]", "f * r").replace(
            "f * rgb[3*i + 2]", "f * b"
        )
        for source, pixels in [(blue_first, "bgr8"), (named.replace("3*i", "4*i"), "rgba8")]:
            doubt = rf"{pixels} \(.*though the input is called rgb: --pixels settles it\)"
            self.assertRegex(self.reading(source)["assumed"], doubt)
            self.assertNotIn("though", self.reading(source, "--pixels", pixels)["assumed"])

    def test_the_numbers_of_the_files_own_launch_are_kept(self):
        launch = (
            "void run(__half* a, __half* b) { k<<<9, 256>>>(a, b, 99, .2126f, .7152f, .0722f); }"
        )
        source = KERNELS["halves_and_weights"].source + launch
        self.assertRegex(self.reading(source)["assumed"], "wr=0.2126, .* weights bt709")
        self.assertIn("red_weight", self.roles(self.reading(source, "--weights", "bt601")))
        read_in = source.replace("{ k<<<", "{ float w = 0; scanf(format, &w); k<<<")
        read_in = read_in.replace(".2126f, .7152f, .0722f", "w, w, w")
        self.assertIn("red_weight", self.roles(self.reading(read_in)))
        scaled = BYTES.replace("int height", "int height, float3 scale") + (
            "void run(uchar* a) { rgb2gray<<<1, 1>>>(a, a, 1, 1, make_float3(1, 1, 1)); }"
        )
        self.assertEqual(self.reading(scaled)["args"], {"scale": [1, 1, 1]})

    def test_a_factor_of_the_kernels_own_is_not_taken_for_channels(self):
        for channels, pixels in [(1, "gray32f"), (3, "rgb32f:rgb32f"), (4, "rgba32f:rgba32f")]:
            for factor in (2, 3, 4):
                source = f"""
                __global__ void shrink(const float* in, float* out, int width, int height,
                                       int out_width, int out_height) {{
                  const int x = blockIdx.x * blockDim.x + threadIdx.x;
                  const int y = blockIdx.y * blockDim.y + threadIdx.y;
                  if (x >= out_width || y >= out_height) return;
                  for (int c = 0; c < {channels}; ++c)
                    out[(y * out_width + x) * {channels} + c] =
                        in[{factor} * (y * width + x) * {channels} + c];
                }}"""
                report = self.reading(source, "--out-size", f"width/{factor},height/{factor}")
                self.assertEqual(report["pixels"], pixels, factor)

    def test_a_stride_is_not_always_a_pitch(self):
        source = """__global__ void k(const float* in, float* out, int n, int stride) {
            for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += STEP)
                out[i] = .299f * in[AT] + .587f * in[AT + 1] + .114f * in[AT + 2];
        }"""
        between_pixels = source.replace("STEP", "gridDim.x * blockDim.x").replace(
            "AT", "stride * i"
        )
        self.assertEqual(self.roles(self.reading(between_pixels)), "input output pixels channels")
        self.refuses(
            source.replace("STEP", "stride").replace("AT", "3 * i"), saying="--arg stride="
        )

    def test_a_step_stays_a_pitch_for_a_pointer_that_moves_along_its_row(self):
        source = """__global__ void k(uchar* in, int step, uchar* out, int width, int height) {
            int y = blockIdx.x * blockDim.x + threadIdx.x;
            const uchar* p = in + y * step;
            for (int x = 0; x < width && y < height; x++) {
                out[y * width + x] = .299f * p[0] + .587f * p[1] + .114f * p[2];
                p += 3;
            }
        }"""
        self.assertEqual(self.roles(self.reading(source)), "input input_pitch output width height")

    def test_a_solve_in_another_file_is_used_and_a_variable_is_not_taken_for_one(self):
        self.write("include/launch.cuh", 'extern "C" void solve(float*, float*, int, int) {}')
        report = self.reading(BYTES + "#include <launch.cuh>\n", "--kernel-flags=-Iinclude")
        self.assertEqual(report["entry"], "solve")
        self.assertEqual(self.reading(BYTES + "int main() { bool solve; }")["entry"], "rgb2gray")

    def test_several_kernels_are_listed(self):
        source = BYTES + BYTES.replace("rgb2gray", "other")
        self.refuses(source, saying="--entry, from rgb2gray, other")
        self.refuses(source, "--entry", "third", saying="rgb2gray, other")
        self.assertEqual(self.reading(source, "--entry", "other")["entry"], "other")
        self.refuses(KERNELS["a_template"].source, "--entry", "gray", saying="gray<Pixel, N>")

    def test_an_unknown_parameter_is_named_with_its_flag(self):
        source = BYTES.replace("int height", "int height, float gain").replace(
            "= 0.299", "= gain * 0.299"
        )
        self.refuses(source, saying="--arg gain=")
        report = self.reading(source, "--arg", "gain=1")
        self.assertEqual(self.roles(report), "input output width height value")
        self.refuses(source, "--arg", "gian=1", saying="gian")

    def test_a_hint_works_when_it_is_pasted(self):
        swap = "T p = in[y * width + x]; p.x = p.z; out[y * width + x] = p;"
        pad = "out[(y + p) * (width + 2 * p) + x + p] = in[y * width + x];"
        for source, hint in [
            (SURVEY["point"].source, "--arg amount=3 --arg to_rgb=true"),
            (SURVEY["demosaic"].source, "--arg 'r=[0,0]'"),
            (SURVEY["letterbox"].source, "--arg fill=3 --out-size 640x360"),
            (SHAPES["half_the_size"].source, "--out-size width/2,height/2"),
            (in_2d("k(float* in, float* out, int width, int height, int p)", pad), "width+2*p"),
            ("template <class T>" + in_2d("k(T* in, T* out, int width, int height)", swap), "k<"),
            (f"#ifdef WITH_GPU\n{BYTES}#endif\n", "--kernel-flags=-DWITH_GPU"),
        ]:
            with self.subTest(hint):
                message = self.run_program("--info", self.write("k.cu", source), code=2).stderr
                self.assertIn(hint, message)
                self.reading(source, *shlex.split(message.partition("as with ")[2]))

    def test_no_value_of_ours_excuses_a_mistake(self):
        at = "y * width + x"
        copy = in_2d(
            "k(float* in, float* out, int width, int height, int radius)", f"out[{at}] = in[{at}];"
        )
        self.run_program(*CHECK, self.write("k.cu", copy), "--reference", "box", code=1)
        head = "k(float* in, float* out, int width, int height, float mean, float std)"
        for value, code in [("(v - mean) / std", 0), ("(v - std) / mean", 1), ("v / std", 1)]:
            source = in_2d(head, f"float v = in[{at}]; out[{at}] = {value};")
            flags = (*CHECK, self.write("k.cu", source), "--reference", "normalise")
            hint = self.run_program(*flags, code=2).stderr.partition("as with ")[2]
            self.run_program(*flags, *hint.split(), code=code)

    def test_sizes_that_are_told_in_other_ways(self):
        for name, (source, flags) in OTHER_SIZES.items():
            with self.subTest(name):
                self.run_program(
                    "--check", "--backend", "cpu", "--size", "34x22", "--generate", "noise",
                    self.write("k.cu", source), *flags.split(),
                )  # fmt: skip

    def test_a_square_output_is_asked_for_and_no_other_is_tried(self):
        source = OTHER_SIZES["one_side_for_a_square"][0]
        self.refuses(source, saying="--out-size 640x640")
        result = self.run_program(*CHECK, "k.cu", "--out-size", "8x6", code=3)
        self.assertIn("makes squares only", result.stderr)

    def test_an_alpha_that_is_never_set_is_not_blamed_on_earlier_calls(self):
        body = "int i = y * width + x; uchar4 p = in[i], q; q.x = p.z, q.y = p.y, q.z = p.x;"
        body += "out[i] = q;"
        source = in_2d("k(const uchar4* in, uchar4* out, int width, int height)", body)
        diagnosis = str(self.report(*CHECK, self.write("k.cu", source), code=1)["diagnosis"])
        self.assertNotIn("earlier calls", diagnosis)
        self.assertIn("alpha is left unwritten", diagnosis)

    def test_a_value_must_suit_its_parameter(self):
        source = SHAPES["a_filter_and_its_width"].source
        self.refuses(source, "--arg", "fWidth=2.5", saying="int fWidth cannot hold 2.5")
        for table in ("[1,2,1]", str([1] * 10)):
            given = ("--arg", "fWidth=3", "--arg", f"f={table}")
            self.refuses(source, *given, saying="reads 9 numbers of f")

    def test_an_array_is_an_image_or_a_table_by_its_use(self):
        np.save(self.folder / "a.npy", np.ones((3, 3), "f"))
        for place, role in (("y * width + x", "input"), ("4", "table")):
            source = in_2d(
                "k(const float* in, const float* gain, float* out, int width, int height)",
                f"out[y * width + x] = in[y * width + x] * gain[{place}];",
            )
            report = self.reading(source, "--arg", "gain=a.npy")
            self.assertEqual(self.roles(report), f"input {role} output width height")

    def test_pitches_that_are_mixed_up_are_not_read_to_suit(self):
        nv12 = in_2d(
            "k(const uint8_t* luma, const uint8_t* chroma, int A, int B, uchar3* rgb, "
            "int width, int height)",
            """const uint8_t* uv = chroma + y / 2 * {1} + (x & ~1);
            rgb[y * width + x] = {luma[y * {0} + x], uv[0], uv[1]};""",
        )
        gray = in_2d(
            "k(const uint8_t* src, int A, uint8_t* dst, int B, int width, int height)",
            "dst[y * {1} + x] = 255 - src[y * {0} + x];",
        )
        check = ("--check", "k.cu", "--backend", "cpu", "--size", "34x18", "--generate", "noise")
        for source, a, b in [
            (nv12, "y_stride", "uv_stride"),
            (nv12, "pitchY", "pitchC"),
            (nv12, "linesize0", "linesize1"),
            (gray, "ipitch", "opitch"),
        ]:
            named = source.replace("int A", f"int {a}").replace("int B", f"int {b}")
            for first, second, code in [(a, b, 0), (b, a, 1), (b, b, 1)]:
                with self.subTest(first=first, second=second):
                    self.write("k.cu", named.replace("{0}", first).replace("{1}", second))
                    self.run_program(*check, code=code)

    def test_a_grays_dpitch_is_its_outputs(self):
        source = BYTES.replace("int width", "size_t dpitch, int width")
        report = self.reading(source.replace("output[i]", "output[y * dpitch + x]"))
        self.assertEqual(self.roles(report), "input output output_pitch width height")

    def test_what_the_emulator_cannot_run_is_said_to_be_a_guess(self):
        for obstacle in ('asm volatile("pmevent 1;");', "while (width > 0) {}"):
            report = self.reading(BYTES.replace("int i =", obstacle + "int i ="))
            self.assertEqual((report["probed"], report["grid"]), (False, [120, 68]))
            self.assertRegex(report["assumed"], "rgb8, weights bt601.*a guess from names")

    def test_the_answer_comes_first(self):
        lines = self.run_program("--info", EXAMPLES / "bare.cu").stdout.splitlines()
        self.assertRegex(lines[1], "^  runs as gray")
        self.assertEqual(lines[2], "  grid 120x68 of blocks 16x16, for 1920×1080")
        flags = ("--arg", "radius=1", "--reference", "box", "--block", "8x4x3", "--size", "64")
        report = self.reading(SURVEY["blur"].source, *flags)
        self.assertEqual(
            (report["reference"], report["block"], report["grid"]), ("box", [8, 4, 3], [8, 16])
        )

    def test_flags_go_before_comments_and_comments_before_guesses(self):
        source = "// lumascope: --block 32x8 --pixels bgr8\n" + BYTES
        report = self.reading(source)
        self.assertEqual((report["block"], report["pixels"]), ([32, 8], "bgr8"))
        report = self.reading(source, "--block", "64x2", "--pixels", "rgb8", "--weights", "bt709")
        self.assertEqual((report["block"], report["pixels"]), ([64, 2], "rgb8"))
        self.assertEqual(report["weights"], [0.2126, 0.7152, 0.0722])

    def test_a_comment_can_hold_nothing_but_such_flags(self):
        for words in ("--kernel-flags=-DX", "--python evil", "-o file.png", "--block", "--block x"):
            self.refuses(f"// lumascope: {words}\n{BYTES}", saying=f"// lumascope: {words}")

    def test_a_file_with_solve_keeps_the_default_weights(self):
        report = self.reading((EXAMPLES / "starter.cu").read_text().replace("0.2989", "0.299"))
        self.assertEqual((report["entry"], report["weights"][0]), ("solve", 0.2989))
        self.refused("--info", EXAMPLES / "starter.cu", "--block", "32", saying="no solve")

    def test_the_readme_shows_the_example_of_five_lines(self):
        example = (EXAMPLES / "bare.cu").read_text()
        shown = re.search(r"```cuda\n(.*?)```", (ROOT / "README.md").read_text(), re.DOTALL)[1]
        self.assertIn(shown, example)
        self.assertEqual(len(shown.splitlines()), 5)
        self.assertEqual(self.reading(shown)["pixels"], "rgb8")
