"""The build for Arm, under qemu-user. HWR_CROSS_PROGRAM names a package's program to test in its place."""
import os
import shutil
from pathlib import Path

from machines import variables
from support import ROOT, Case, hwreport, main

BUILD = Path(os.environ["HWR_CROSS_BUILD"])
PROGRAM = os.environ.get("HWR_CROSS_PROGRAM", BUILD / "bin/hwreport")
QEMU = shutil.which("qemu-aarch64")


def emulated(*arguments, **settings):
    preload = f"LD_PRELOAD={BUILD}/tests/cross/libunder_qemu.so"
    return hwreport(PROGRAM, *arguments, program=QEMU, env={
        "HWR_QEMU": QEMU, "QEMU_LD_PREFIX": "/usr/aarch64-linux-gnu", "QEMU_SET_ENV": preload,
        "QEMU_CPU": "neoverse-n1", **variables(settings)})


class Arm(Case):
    def on_cuda(self, *options, **settings):
        driver = self.folder()
        (driver / "libcuda.so.1").symlink_to(BUILD / "tests/standins/libstandin_cudart.so")
        return emulated("run", "--device", "cuda", *options, LD_LIBRARY_PATH=driver, capability=50, **settings)

    def test_the_cpu_and_its_memory(self):
        report = self.report_of(emulated("run", "--device", "cpu", "--memory-limit", "0.01"), result="passed")
        self.assertEqual(report["environment"]["architecture"], "aarch64")
        self.assertEqual(report["memory_test"][0]["errors"], 0)

    def test_cuda_over_the_driver(self):
        report = self.report_of(self.on_cuda("--include-hardware", integrated=1), result="passed")
        self.assertEqual(report["hardware"]["memory_kind"], "shared")
        self.report_of(self.on_cuda(wrong="fp32:zeros"), failure_cause="wrong_result")
        self.report_of(self.on_cuda(fault="cuLaunchKernel:crash"), failure_cause="crashed")

    def test_it_reads_as_the_default_build_does(self):
        """Arm's char has no sign, and its compilers fuse products with sums."""
        fixtures = ROOT / "tests/fixtures"
        for arguments in (["show", fixtures / "v0.1/eight-gpus.json"], ["summarize", fixtures / "v0.1/eight-gpus.json"],
                          ["validate", "--json", fixtures / "log-lines/tools.txt"],
                          ["trace", "show", fixtures / "v0.1/trace"]):
            ours, theirs = hwreport(*arguments), emulated(*arguments)
            self.assertEqual((theirs.returncode, theirs.stdout), (ours.returncode, ours.stdout))
            self.assertGreater(len(ours.stdout), 200)


if __name__ == "__main__":
    main()
