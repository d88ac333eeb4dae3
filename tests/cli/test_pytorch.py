"""--framework pytorch on a real PyTorch, sound and with faults planted from outside."""
import re

from frameworks import STANDIN, FrameworkCase, needs_torch
from support import main, not_under_sanitizers

WRONG, NAN = "wrong_result", "non_finite"


@needs_torch
class Sound(FrameworkCase):
    def test_it_passes_with_room_to_spare_and_leaves_nothing_behind(self):
        home, temporary, current = self.folder(), self.folder(), self.folder()
        for trap in ("torch.py", "json.py", "sitecustomize.py"):
            (current / trap).write_text("import os; os._exit(9)")
        done = self.on_cpu("--verbose", cwd=current, env={
            "HOME": home, "TMPDIR": temporary, "PYTHONPATH": f":.:{current}", "PYTHONWARNINGS": "error",
            "ONEDNN_DEFAULT_FPMATH_MODE": "BF16"})
        framework = self.report_of(done, result="passed", hardware_opt_in=False, matrix_library="openblas")["framework"]
        self.assertRegex(framework.pop("version"), r"^2\.\d+\.\d+$")
        self.assertEqual(framework, {"name": "pytorch", "build": "cpu", "result": "passed",
                                     "checked_dtypes": ["fp32", "fp16", "bf16"], "autocast_dtypes": ["fp16", "bf16"]})
        shares = [float(share) for share in re.findall(r"out by (\S+) of its tolerance", done.stderr)]
        self.assertEqual(len(shares), 3 * 7 + 2)
        self.assertLess(max(shares), 1 / 3)
        self.assertEqual([len(list(folder.iterdir())) for folder in (home, temporary, current)], [0, 0, 3])
        self.assertIn("ONEDNN_DEFAULT_FPMATH_MODE is set", done.stderr)
        self.assertNotIn("add `--framework", done.stderr)

    @not_under_sanitizers
    def test_a_step_that_autocast_left_in_fp32_is_not_claimed(self):
        report = self.report_of(self.on_cpu(env={**STANDIN, "STANDIN_TORCH_FAULT": "no_autocast"}), result="passed")
        self.assertNotIn("autocast_dtypes", report["framework"])


@needs_torch
class Faults(FrameworkCase):
    def assert_caught(self, fault, cause, operation, dtype, words, *options, **expected):
        done = self.on_cpu(*options, env={**STANDIN, "STANDIN_TORCH_FAULT": fault,
                                          "STANDIN_TORCH_WORDS": "cuDNN error in /home/CANARY/conv.cpp"})
        self.assert_install_fails(done, cause, words, failed_operation=operation, failed_dtype=dtype,
                                  selected_device="cpu", failure_category="runtime_or_training_failure", **expected)

    @not_under_sanitizers
    def test_a_large_product_with_one_wrong_bit(self):
        self.assert_caught("mm bfloat16 ulp 60000", WRONG, "matrix_product", "bf16",
                           "CPU passed hwreport's own test.* wrong numbers in a matrix product in bf16.*the install",
                           failed_check="matrix_products")

    @not_under_sanitizers
    def test_a_gradient_that_is_a_thousandth_out(self):
        self.assert_caught("silu_backward float32 1.001", WRONG, "training_step", "fp32", "backward pass",
                           failed_check="forward_backward")

    @not_under_sanitizers
    def test_an_optimizer_that_skips_a_tensor(self):
        self.assert_caught("skipped_tensor", WRONG, "optimizer_step", "fp32", "AdamW", failed_check="adamw")

    def test_a_nan_from_a_half_precision_convolution(self):
        self.assert_caught("convolution float16 nan", NAN, "convolution", "fp16", "NaN .* in a convolution in fp16")

    def test_a_convolutions_gradient_that_is_a_hundredth_out(self):
        self.assert_caught("convolution_backward float16 1.01", WRONG, "convolution_backward", "fp16", "gradients")

    def test_attention_that_is_a_thousandth_out(self):
        self.assert_caught("_scaled_dot_product_flash_attention_for_cpu float32 1.001", WRONG, "attention", "fp32",
                           "in attention in fp32")

    @not_under_sanitizers
    def test_a_fault_that_only_autocast_meets(self):
        self.assert_caught("silu_backward float16 1.1", WRONG, "autocast_step", "fp16", "under autocast in fp16")

    def test_an_exception(self):
        self.assert_caught("convolution float32 raise", "framework_broken", "convolution", "fp32", "--verbose")

    def test_a_crash(self):
        self.assert_caught("convolution float32 abort", "crashed", "convolution", "fp32", "crashed in a convolution")


if __name__ == "__main__":
    main()
