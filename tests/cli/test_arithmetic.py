"""Real cards' arithmetic passes, and the smallest faults fail, in every format and on every multiprocessor."""
from machines import QUICK
from measuring import Benchmarks
from support import main, needs_part, not_under_sanitizers

DTYPES = ("fp64", "fp32", "tf32", "fp16", "bf16", "fp8")
FAULTS = ("stuck_low", "stuck_high", "precision", "large")


@needs_part("rocm")
class Gfx11(Benchmarks):
    LIBRARIES = {"hipblaslt": {}, "hipblas": {"lt": False}, "builtin": {"lt": False, "blas": False}}
    CARD = {"architecture": "gfx1151", "lt_dtypes": "fp32 fp16 bf16"}

    def test_it_passes_with_each_library_and_in_the_benchmarks(self):
        for library, installed in self.LIBRARIES.items():
            report = self.measure(self.machine().rocm(**installed), "rocm", **self.CARD)
            self.assertEqual((report["result"], report["matrix_library"]), ("passed", library))
            self.assertIn("bf16", report["benchmarks"][0]["compute"])

    @not_under_sanitizers
    def test_faults_still_fail_there(self):
        for fault in FAULTS:
            for dtype in ("fp16", "bf16"):
                with self.subTest(fault=fault, dtype=dtype):
                    self.report_of(self.machine().rocm().run("rocm", wrong=f"{dtype}:{fault}", **self.CARD),
                                   failure_cause="wrong_result", failed_dtype=dtype)


@needs_part("rocm")
class EveryFormat(Benchmarks):
    def test_each_fault_fails(self):
        machine = self.machine().rocm()
        for fault in FAULTS:
            for dtype in DTYPES:
                with self.subTest(fault=fault, dtype=dtype):
                    self.report_of(machine.run("rocm", wrong=f"{dtype}:{fault}", lt_dtypes=f"fp32 {dtype}"),
                                   failure_cause="wrong_result", failed_dtype=dtype)


class WholeCard(Benchmarks):
    @needs_part("cuda")
    def test_one_bad_multiprocessor_of_132(self):
        self.report_of(self.nvidia().run("cuda", **QUICK, multiprocessors=132, wrong="fp64:last_multiprocessor"),
                       failure_cause="wrong_result", failed_dtype="fp64")

    @needs_part("rocm")
    def test_one_of_304(self):
        done = self.machine().rocm().run("rocm", multiprocessors=304, lt_dtypes="fp32",
                                         wrong="fp32:last_multiprocessor")
        self.report_of(done, failure_cause="wrong_result", failed_dtype="fp32")

    @needs_part("cuda")
    def test_a_busy_card_passes_and_says_what_was_left_out(self):
        for free_mib, is_short in [(100, True), (9000, False)]:
            done = self.nvidia().run("cuda", **QUICK, multiprocessors=60, free_mib=free_mib)
            self.report_of(done, result="passed")
            self.assertEqual("multiprocessors may have had no work" in done.stderr, is_short)


if __name__ == "__main__":
    main()
