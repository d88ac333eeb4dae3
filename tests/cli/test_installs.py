"""--framework pytorch on installs that fail before any arithmetic, and what readers make of the group."""
import csv
import json
import os
import resource
import signal
import subprocess
import sys

from frameworks import FrameworkCase
from machines import QUICK
from samples import PASS, changed
from support import HWREPORT, as_bytes, hwreport, main, needs_part, not_under_sanitizers, sanitize, validate, wait_until

BUILT = """
import warnings
from types import SimpleNamespace as Has
warnings.warn("CANARY in a warning")
print("CANARY on stdout")
__version__ = "{version}"
version = Has(cuda={cuda!r}, hip={hip!r})
backends = Has(mps=Has(is_built=lambda: False))
_C = Has(_get_privateuse1_backend_name=lambda: "privateuseone")
"""


def built(version="2.13.0+CANARY", cuda=None, hip=None):
    return BUILT.format(version=version, cuda=cuda, hip=hip)


class Installs(FrameworkCase):
    def install(self, source):
        """The variables that give the tests' own Python this `torch`."""
        folder = self.folder("CANARY-")
        (folder / "torch").mkdir()
        (folder / "torch/__init__.py").write_text(source)
        return {"PYTHONPATH": folder}

    def with_torch(self, source, *options):
        return self.on_cpu(*options, python=sys.executable, env=self.install(source))

    def environment(self, name):
        """A folder whose Python says that it was run, and ends."""
        folder = self.folder() / "an env"
        (folder / "bin").mkdir(parents=True)
        (folder / "bin/python").write_text(f"#!/bin/sh\necho ran {name}\n")
        (folder / "bin/python").chmod(0o755)
        return folder


class Broken(Installs):
    def test_no_python(self):
        for python in ("/nowhere/CANARY/python", "/bin/true", self.folder()):
            report = self.assert_install_fails(self.on_cpu(python=python), "framework_missing",
                                               "Your CPU works. No Python.*--python", failed_operation="start_python")
            self.assertEqual(set(report["framework"]), {"name", "result", "failure_cause", "failed_operation"})

    def test_a_wrapper_that_keeps_standard_input_back(self):
        wrapper = self.folder() / "wrapper"
        wrapper.write_text(f'#!/bin/sh\nexec {sys.executable} "$@" </dev/null\n')
        wrapper.chmod(0o755)
        self.assert_install_fails(self.on_cpu(python=wrapper), "framework_missing", "standard input")

    def test_no_pytorch(self):
        environment = self.folder("CANARY-")
        (environment / "bare").write_text(f'#!/bin/sh\nprintf CANARY\nexec {sys.executable} -S "$@"\n')
        (environment / "bare").chmod(0o755)
        self.assert_install_fails(self.on_cpu(python=environment / "bare"), "framework_missing", "has no PyTorch",
                                  failure_category="backend_unavailable")

    def test_an_import_that_fails(self):
        for source in ("raise ImportError('/home/CANARY/libcudnn.so.9: \\udcff out of memory')", "import CANARY", "",
                       "raise SystemExit(0)"):
            self.assert_install_fails(self.with_torch(source), "framework_broken", "cannot be imported.*--verbose")
        self.assertIn("No module named 'CANARY'", self.with_torch("import CANARY", "--verbose").stderr)

    @not_under_sanitizers  # which reserve far more addresses
    def test_a_tight_limit_is_named_in_place_of_the_install(self):
        done = self.on_cpu(python=sys.executable, env=self.install("raise OSError('failed to map segment')"),
                           preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (8 << 30, 8 << 30)))
        self.assert_install_fails(done, "out_of_memory", "ulimit -v")
        self.assertNotIn("install", done.stderr)

    def test_an_import_that_crashes_or_ends_quietly(self):
        for source in ("import os; os.abort()", "import os; os._exit(0)"):
            self.assert_install_fails(self.with_torch(source), "crashed", "CPU works.*crashed in its import")

    def test_a_hang_is_ended_and_a_slow_import_is_none(self):
        self.assert_install_fails(self.with_torch("import time; time.sleep(600)", "--timeout", 2), "timed_out", "hung")
        slow = "import importlib.util, time\nfor n in range(15):\n time.sleep(0.2); importlib.util.find_spec(f'm{n}')\n"
        self.assert_install_fails(self.with_torch(slow + built("2.0.1"), "--timeout", 2), "unsupported_feature",
                                  "2.0.1 is older than 2.1")

    def test_an_interrupt_leaves_no_python_and_no_folder(self):
        temporary, mark = self.folder(), self.folder() / "id"
        source = f"import os, time; open('{mark}', 'w').write(str(os.getpid())); time.sleep(600)"
        run = subprocess.Popen([HWREPORT, "run", "--device", "cpu", "--python", sys.executable], stderr=subprocess.PIPE,
                               env={**os.environ, **self.install(source), "TMPDIR": temporary})
        self.assertTrue(wait_until(lambda: mark.exists() and mark.read_text()))
        run.send_signal(signal.SIGINT)
        run.communicate()
        self.assertEqual((run.returncode, list(temporary.iterdir())), (-signal.SIGINT, []))
        self.assertTrue(wait_until(lambda: not os.path.exists(f"/proc/{mark.read_text()}/fd/0")))

    def test_mps_elsewhere(self):
        done = hwreport("run", "--device", "mps", "--python", sys.executable, env=self.install(built()))
        self.assert_install_fails(done, "framework_lacks_backend", "They need a Mac", selected_device=None,
                                  matrix_library="pytorch")


@needs_part("cuda")
class Pairs(Installs):
    def on_card(self, source, device="cuda", *options, **settings):
        machine = self.machine().cuda(blas=None).cards_of("cuda", settings.get("devices", 1))
        return machine.run(device, "--python", sys.executable, *options, **QUICK, **self.install(source),
                           **settings)

    def test_a_cpu_only_build(self):
        report = self.assert_install_fails(
            self.on_card(built()), "framework_lacks_backend",
            r"Your GPU works\. Your PyTorch 2\.13\.0 is a CPU-only build, so install the CUDA one\.",
            selected_device="cuda:0", hardware=None)
        self.assertEqual((report["framework"]["version"], report["framework"]["build"]), ("2.13.0", "cpu"))

    def test_a_rocm_build_is_not_taken_for_cuda(self):
        self.assert_install_fails(self.on_card(built("2.6.0a0+git1", hip="6.2.41133-dd")), "framework_lacks_backend",
                                  "2.6.0 is a ROCm build, so install the CUDA one")

    def test_a_broken_install_hides_no_fault_of_a_later_test(self):
        done = self.on_card(built(), "all", "--include-memory-test", devices=2, bad_device=1, cells="stuck",
                            memory_mib=64)
        report = self.report_of(done, stage="framework", selected_device="cuda:0")
        self.assertEqual([each["stage"] for each in report["devices"]], ["framework", "memory_test"])
        self.assertEqual(validate(done.stdout)["reports"][0]["assessment"]["verdict"], "faulty")
        self.assertRegex(" ".join(done.stderr.split()),
                         "Fault: cuda:1 had memory errors.*Unusable: this PyTorch cannot use.*CPU-only")

    def test_with_no_gpu_at_all_it_still_runs(self):
        done = self.machine().cuda().run("all", "--python", sys.executable, devices=0, **self.install(built()))
        report = self.report_of(done, stage="device_selection")
        self.assertEqual(report["framework"]["failure_cause"], "framework_lacks_backend")
        done = self.machine().cuda().run("all", "--python", self.environment("named"), "--verbose", devices=0)
        self.assertIn("ran named", done.stderr)


class Interpreter(Installs):
    def ran(self, python=None, **env):
        done = self.on_cpu("--verbose", python=python, env={"VIRTUAL_ENV": "", "CONDA_PREFIX": "", **env})
        return [line[4:] for line in done.stderr.splitlines() if line.startswith("ran ")]

    def test_which_is_run(self):
        venv, conda, named = map(self.environment, ("venv", "conda", "named"))
        self.assertEqual(self.ran(VIRTUAL_ENV=venv, CONDA_PREFIX=conda), ["venv"])
        self.assertEqual(self.ran(CONDA_PREFIX=conda), ["conda"])
        self.assertEqual(self.ran(VIRTUAL_ENV=venv, PATH=f"{conda}/bin:{venv}/bin"), ["conda"])
        self.assertEqual(self.ran(named, VIRTUAL_ENV=venv), ["named"])
        self.assertEqual(self.ran("python", PATH=f"{named}/bin"), ["named"])

    def test_none_is_taken_from_the_current_folder(self):
        done = self.on_cpu("--verbose", python=None, cwd=self.environment("here") / "bin",
                           env={"VIRTUAL_ENV": "", "CONDA_PREFIX": "", "PATH": ":."})
        self.assertNotIn("ran here", done.stderr)
        self.report_of(done, failure_cause="framework_missing")

    def test_none_is_run_unless_asked(self):
        done = hwreport("run", "--device", "cpu", "--verbose", env={"PATH": self.environment("it") / "bin"})
        self.report_of(done, result="passed", framework=None)
        self.assertNotIn("ran it", done.stderr)
        self.assertEqual(done.stderr.count("`--framework pytorch`"), 1)

    def test_bad_options(self):
        for options in (["--framework", "jax"], ["--python", ""], ["--python", "p" * 2000]):
            done = hwreport("run", *options)
            self.assertEqual((done.returncode, done.stdout), (2, ""))


GOOD = changed(PASS, framework={"name": "pytorch", "version": "2.13.0", "build": "cuda", "result": "passed",
                                "checked_dtypes": ["fp32", "bf16"]})
LACKING = {"result": "failed", "failure_cause": "framework_lacks_backend"}
BAD = changed(PASS, **LACKING, stage="framework", failure_category="backend_unavailable", checks=None,
              checked_dtypes=None, report_id="aaaaaaaaaaaa",
              framework={"name": "pytorch", "version": "2.1.2", "build": "cpu", **LACKING})


class Readers(FrameworkCase):
    def test_show(self):
        self.assertRegex(hwreport("show", "-", stdin=GOOD).stdout,
                         r"(?s)PyTorch 2.13.0, a CUDA build, passed in fp32 and bf16.*framework.version +2.13.0")

    def test_a_format_that_was_left_out_is_named(self):
        """Under Rosetta, PyTorch takes macOS for too old to have bf16 (pytorch/pytorch#146236)."""
        report = changed(PASS, framework={"name": "pytorch", "result": "passed", "checked_dtypes": ["fp32", "fp16"]})
        self.assertIn("Note: it was not tested in bf16", hwreport("show", "-", stdin=report).stdout)

    def test_diff(self):
        folder = self.folder()
        for name, report in (("old", BAD), ("new", GOOD)):
            (folder / name).write_bytes(as_bytes(report))
        self.assertRegex(hwreport("diff", folder / "old", folder / "new").stdout,
                         r"(?s)framework result +failed +passed.*framework version +2.1.2 +2.13.0")

    def test_summarize(self):
        rows = json.loads(hwreport("summarize", "--format", "json", "-", stdin=as_bytes(BAD) + as_bytes(GOOD)).stdout)
        self.assertEqual([(row["versions"]["torch"], row["torch_build"], row["torch_outcome"]) for row in rows],
                         [("2.1.2", "cpu", "framework_lacks_backend"), ("2.13.0", "cuda", "passed")])
        row, = csv.DictReader(hwreport("summarize", "--format", "csv", "-", stdin=GOOD).stdout.splitlines())
        self.assertEqual(row["torch_outcome"], "passed")

    def test_the_group_can_go_and_outlasts_the_model(self):
        self.assertNotIn("framework", self.assert_sound(sanitize(BAD, "--drop", "framework").stdout))
        self.assertIn("framework", self.assert_sound(sanitize(BAD, "--drop", "hardware").stdout))

    def test_contradictions_are_refused(self):
        for report in (changed(GOOD, framework=BAD["framework"]), changed(BAD, framework=GOOD["framework"]),
                       changed(GOOD, framework__devices=[{"device": "cuda:1", **LACKING}]),
                       changed(BAD, selected_device=None)):
            self.assertEqual(sanitize(report).returncode, 1, report)


if __name__ == "__main__":
    main()
