"""`show` on a terminal, and the words that help with a mistyped device."""

import re

from assessed import GEN5, with_copies, with_gpus, with_links, with_speeds
from samples import FAILURE, PASS, changed
from support import ROOT, Case, as_bytes, hwreport, main, on_a_terminal

RELEASED = ROOT / "tests/fixtures/v0.1"
EIGHT = RELEASED / "eight-gpus.json"


def plain(text):
    return re.sub(r"\x1b\[[0-9;]*m", "", text)


class Show(Case):
    def test_eight_gpus_are_answered_in_thirty_lines(self):
        opening, rest = plain(on_a_terminal("show", EIGHT)).split("\nInventory: where", 1)
        self.assertLessEqual(len(opening.splitlines()), 30)
        self.assertLessEqual(max(map(len, opening.splitlines())), 80)
        self.assertNotIn("Passed", opening)
        self.assertRegex(opening, r"(?s)^Verdict: faulty, because.*(\n  cuda:\d [^\n]*){8}\n\nFault")
        self.assertEqual(re.findall(r"\((\w+)\)\n  [A-Zc]", opening), ["missed_threshold", "behind_siblings", "slow"])
        self.assertIn("Warning: cuda:5 fell behind", opening)
        self.assertLess(rest.index("Matrix products"), rest.index("Fields: required"))

    def test_wrapping_and_colour_change_no_word(self):
        for path in sorted(RELEASED.glob("*.json")):
            piped = hwreport("show", path).stdout
            self.assertNotIn("\x1b", piped)
            # Several devices have one more column where there is room.
            for columns in (120, 200) if "unlike the others" in piped else (40, 80, 200):
                self.assertEqual(plain(on_a_terminal("show", path, columns=columns)).split(), piped.split(), path.name)

    def test_colour_follows_the_verdict_unless_it_is_refused(self):
        path = self.folder() / "report.json"
        for report, start in ((PASS, "\x1b[1;32mVerdict: ok"), (FAILURE, "\x1b[1;31mVerdict: faulty")):
            path.write_bytes(as_bytes(report))
            self.assertTrue(on_a_terminal("show", path).startswith(start))
        self.assertNotIn("\x1b", on_a_terminal("show", path, env={"NO_COLOR": "1"}))

    def test_each_problems_figure_is_marked_in_its_devices_row(self):
        for report, marked in [
                (with_gpus({"temperature_c": 41, "memory_temperature_c": 104}), ["104"]),
                (with_gpus({"ecc_uncorrected_errors": 12, "memory_repair": "failed"}), ["12", "failed"]),
                (with_gpus({"pcie_width": 8, "pcie_max_width": 16, "links_up": 17, "links_down": 1}), ["x8", "17/18"]),
                (with_gpus({"throttle_reasons": ["thermal"], "retired_pages": 10}), ["10+", "thermal"]),
                (with_speeds(soak={"slowdown_percent": 20.0, "new_corrected_errors": 3}), ["3", "20%"]),
                (with_copies(52.0, 3.0, **GEN5), ["3 to host"]),
                (with_links("X NV18", "NV18 X", gb_per_s=48.0), ["48 peer"]),
                (changed(PASS, memory_test=[{"device": "cuda:0", "tested_gib": 9, "errors": 0, "in_use_percent": 60}]),
                 ["60%"])]:
            row = re.search(r"\n  cuda:0 +\w+!(.*)", hwreport("show", "-", stdin=report).stdout)[1]
            self.assertEqual([cell[:-1] for cell in re.split(" {2,}", row) if cell.endswith("!")], marked, row)

    def test_a_column_with_no_value_is_left_out(self):
        self.assertIn("\n  device  verdict\n  cuda:0  ok\n", hwreport("show", "-", stdin=PASS).stdout)


class MistypedDevice(Case):
    def test_the_right_word_is_suggested_and_the_typed_one_is_not_repeated(self):
        for typed, meant in {"cdua": "cuda", "Cuda-1": "cuda:1", "cuda0": "cuda:0", "nvidia": "cuda", "amd:2": "rocm:2",
                             "rocn": "rocm", "gpu": "auto", "0": "cuda:0", "cuda:0,1": "cuda:all", "arc": "xpu",
                             "cuda:al": "cuda:all", "/home/CANARY": None}.items():
            done = hwreport("run", "--device", typed)
            suggested = re.search(r"Did you mean `--device (.*?)`\?\n$", done.stderr)
            self.assertEqual((done.returncode, suggested and suggested[1]), (1, meant), typed)
            self.assertNotIn("CANARY", done.stdout)


if __name__ == "__main__":
    main()
