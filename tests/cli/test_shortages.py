"""Extras degrade: too little memory, or sensors that fail, cost a figure and give a note."""
import json

from measuring import FIGURES, ROOMY, SMALL, Benchmarks
from support import hwreport, main, needs_part

IMPOSSIBLE = {"memory": {"h2d_gb_per_s": 9000, "d2h_gb_per_s": 9000, "d2d_gb_per_s": 9000}}


def largest(entry, key):
    return max((row["size_mib"] for row in entry.get("memory", {}).get("by_size", []) if key in row), default=None)


@needs_part("cuda")
class Memory(Benchmarks):
    def entry(self, machine, *options, **settings):
        report = self.measure(machine, "cuda", *options, **settings)
        self.assertEqual(report["result"], "passed", self.done.stderr)
        return report["benchmarks"][0]

    def test_refused_pinning_steps_down_and_leaves_the_copy_on_the_device_its_size(self):
        entry = self.entry(self.nvidia(None), pinned_mib=100, **ROOMY)
        self.assertEqual([largest(entry, key) for key in IMPOSSIBLE["memory"]], [64, 64, 256])
        self.assertEqual([entry["memory"][key] for key in IMPOSSIBLE["memory"]], [50, 40, 2000])
        self.assertNotIn("not_judged", entry)

    def test_the_copy_on_the_device_is_checked_without_pinned_memory(self):
        self.measure(self.nvidia(None), "cuda", pinned_mib=0, wrong="copy")
        self.report_of(self.done, stage="benchmarks", failure_cause="wrong_result")

    def test_with_no_pinning_at_all_only_the_hosts_copies_are_lost(self):
        for refusal in ({"pinned_mib": 0}, {"fault": "cudaHostAlloc:304"}):
            entry = self.entry(self.nvidia(None), *self.thresholds(IMPOSSIBLE), **refusal, **ROOMY)
            self.assertEqual(entry["not_judged"], ["memory.h2d_gb_per_s", "memory.d2h_gb_per_s"])
            self.assertEqual([miss["figure"] for miss in entry["missed_thresholds"]], ["memory.d2d_gb_per_s"])
            self.assertNotIn("h2d_gb_per_s", entry["memory"])

    def test_small_figures_are_not_judged_and_say_so(self):
        site = {**IMPOSSIBLE, "compute": {"fp32": {"tflops": 9000}}}
        entry = self.entry(self.nvidia(), *self.thresholds(site), gflops=9000)
        self.assertEqual((entry["not_judged"], self.done.returncode), (SMALL, 1))
        self.assertIn("Verdict: untested, because a threshold could not be checked", self.done.stderr)
        for said in (self.done.stderr, hwreport("show", "-", stdin=self.done.stdout).stdout):
            self.assertRegex(said, "were not judged: fp64, .*memory speed")

    def test_fleet_does_not_judge_them_either(self):
        folder = self.folder()
        for name, speed in [("a", 1000), ("b", 1000), ("c", 100)]:
            (folder / f"{name}.json").write_text(json.dumps(self.measure(self.nvidia(None), "cuda", d2d=speed)))
        self.assertEqual(hwreport("fleet", folder).returncode, 0)

    def test_memory_that_is_said_to_be_free_and_is_refused(self):
        entry = self.entry(self.nvidia(), free_mib=20000, largest_mib=20, gflops=9000)
        self.assertEqual((largest(entry, "d2d_gb_per_s"), entry["compute"]["fp32"]["matrix_size"]), (16, 2048))
        self.assertEqual(entry["not_judged"], SMALL)

    def test_a_shortage_that_ends_the_job_loses_only_its_figures(self):
        entry = self.entry(self.nvidia(), "--soak", "0.1", *self.thresholds({"compute": {"fp32": {"tflops": 1}}}),
                           fault="cudaEventCreate:2")
        self.assertEqual((entry["not_judged"], self.done.returncode), (FIGURES[:-1], 1))
        self.assertIn("Not done on cuda:0: the benchmarks and the soak", self.done.stderr)

    def test_the_page_cache_of_a_control_group_is_free(self):
        versions = [("0::/job/step", "sys/fs/cgroup", "memory.max", "memory.current", ""),
                    ("4:memory:/job/step", "sys/fs/cgroup/memory", "memory.limit_in_bytes", "memory.usage_in_bytes",
                     "total_")]
        for line, mount, limit, usage, prefix in versions:
            for cached_mib, size in [(0, 4), (100, 64)]:
                machine = self.nvidia(None)
                machine.write("proc", meminfo="MemTotal: 999999999 kB\nMemAvailable: 999999999 kB")
                machine.write("proc/self", cgroup=line)
                stat = f"anon 1\n{prefix}inactive_file {cached_mib << 20}\n{prefix}active_file {cached_mib << 19}"
                machine.write(f"{mount}/job", **{limit: 210 << 20, usage: 200 << 20, "memory.stat": stat})
                machine.write(f"{mount}/job/step", **{limit: "max", usage: 1})
                self.assertEqual(largest(self.entry(machine, free_mib=300), "h2d_gb_per_s"), size)

    def test_an_integrated_gpu_has_what_the_host_has_available(self):
        """CUDA's own figure leaves out the page cache (ollama/ollama#12490)."""
        machine = self.nvidia(None)
        machine.write("proc", meminfo=f"MemAvailable: {400 << 10} kB")
        self.assertEqual(largest(self.entry(machine, integrated=1, free_mib=10), "d2d_gb_per_s"), 64)

    def test_a_timer_that_gives_less_than_nothing_for_brief_work(self):
        self.assertEqual(self.entry(self.nvidia(None), timer_tick_us=5)["memory"]["by_size"][0]["d2d_gb_per_s"], 2000)


@needs_part("xpu")
class LevelZero(Benchmarks):
    def test_refused_pinning(self):
        entry, = self.measure(self.machine().xpu(), "xpu", memory_mib=100, pinned_mib=2, fp16=0)["benchmarks"]
        self.assertEqual((largest(entry, "h2d_gb_per_s"), largest(entry, "d2d_gb_per_s")), (1, 16))


@needs_part("cuda")
class Sensors(Benchmarks):
    def test_they_cost_the_clocks_alone(self):
        """NVML crashes under some WSL2 drivers (microsoft/WSL#11277)."""
        for fault, cause in [("nvmlInit_v2:crash", "crashed"), ("nvmlDeviceGetClockInfo:crash:3", "crashed"),
                             ("nvmlDeviceGetTemperature:hang", "timed_out"), ("nvmlInit_v2:9", "init_failed"),
                             ("nvmlDeviceGetTemperature:crash:3", "crashed")]:
            with self.subTest(fault):
                report = self.measure(self.nvidia(), "cuda", "--soak", "0.5", "--timeout", "8", fault=fault)
                entry, = report["benchmarks"]
                self.assertEqual((report["result"], entry["sensor_failure"]), ("passed", cause))
                self.assertEqual(list(entry["compute"]), ["fp64", "fp32"])
                self.assertNotIn("highest_temperature_c", entry["soak"])
                self.assertIn("There are no clocks", self.done.stderr)


if __name__ == "__main__":
    main()
