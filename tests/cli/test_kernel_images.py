"""The vendors' own tools accept the shipped kernels, whose arguments are those the host passes."""
import os
import re
import shutil
import struct
import subprocess

import yaml
from support import BUILD, MODULES, ROOT, Case, main, needs, needs_part

IMAGES = BUILD / "native/kernels"
ARGUMENT_BYTES = [8] * 6 + [4] * 8
KERNELS = re.findall(r"X\([A-Z0-9_]+, (\w+), hwr_", (ROOT / "native/kernels/kernel_list.h").read_text())
TOOL_PATH = os.pathsep.join([os.environ["PATH"], "/usr/local/cuda/bin", str(ROOT / "build/deps/cuda/bin"),
                             os.environ.get("CUDA_HOME", "/opt/cuda") + "/bin"])
PTXAS = shutil.which("ptxas", path=TOOL_PATH)
READELF = next(filter(None, (shutil.which(f"llvm-readelf-{v}") for v in (22, 21, 20, 19))), None)


def kernels_up_to(dtype):
    return {f"hwr_{name}" for name in KERNELS[:KERNELS.index(f"matrix_{dtype}") + 1]}


def without_bf16_extension(spirv):
    """Debian's spirv-val predates the extension, so its two conversions become standard ones."""
    words, kept, at = struct.unpack(f"<{len(spirv) // 4}I", spirv), [], 5
    while at < len(words):
        size, code = words[at] >> 16, words[at] & 0xFFFF
        if code != 10 and words[at:at + size] != (0x20011, 6115):
            kept += [size << 16 | {6116: 109, 6117: 112}.get(code, code), *words[at + 1:at + size]]
        at += size
    return struct.pack(f"<{5 + len(kept)}I", *words[:5], *kept)


class Images(Case):
    def shipped(self, name, module):
        image = (IMAGES / name).read_bytes()
        self.assertTrue(image in (MODULES / f"{module}.so").read_bytes(), name)
        return image

    def tool(self, *command, stdin=None):
        done = subprocess.run(command, input=stdin, capture_output=True, cwd=self.folder())
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return done.stdout.decode()

    @needs_part("cuda")
    @needs(PTXAS, "ptxas")
    def test_ptx(self):
        known = sorted(set(map(int, re.findall(r"'sm_(\d+)'", self.tool(PTXAS, "--help")))))
        for dtype, oldest, version in [("fp32", 50, "4.2"), ("fp16", 53, "4.2"), ("bf16", 80, "7.0")]:
            text = self.shipped(f"{dtype}.ptx", "cuda").decode()
            self.assertIn(f".version {version}\n.target sm_{oldest}\n", text)
            entries = {name: [int(bits) // 8 for bits in re.findall(r"\.param \.[ub](\d+)", parameters)]
                       for name, parameters in re.findall(r"\.entry (\w+)\(([^)]*)\)", text)}
            self.assertEqual(entries, dict.fromkeys(kernels_up_to(dtype), ARGUMENT_BYTES))
            for architecture in (min(a for a in known if a >= oldest), 90, known[-1]):
                self.tool(PTXAS, f"-arch=sm_{architecture}", IMAGES / f"{dtype}.ptx")

    @needs_part("rocm")
    @needs(READELF, "llvm-readelf")
    def test_amd_code_objects(self):
        bundle = self.shipped("amd.bundle", "rocm")
        targets = [name.decode() for name in re.findall(rb"amdhsa--(gfx[0-9a-f]+)", bundle[:4096])]
        self.assertLessEqual({"gfx803", "gfx90a", "gfx90c", "gfx942", "gfx1031", "gfx1103", "gfx1151",
                              "gfx1201"}, set(targets))
        for target in targets:
            path = IMAGES / f"{target}.co"
            self.assertTrue(path.read_bytes() in bundle)
            notes = self.tool(READELF, "--notes", path)
            metadata = yaml.load(notes[notes.index("---"):notes.index("\n...")], yaml.CSafeLoader)
            self.assertEqual(metadata["amdhsa.version"], [1, 1])  # code object version 4
            kernels = {kernel[".name"]: kernel for kernel in metadata["amdhsa.kernels"]}
            self.assertEqual(set(kernels), kernels_up_to("bf16" if re.match("gfx1[12]..", target) else "fp16"))
            for kernel in kernels.values():
                passed = [a for a in kernel[".args"] if not a[".value_kind"].startswith("hidden")]
                self.assertEqual([(a[".offset"], a[".size"]) for a in passed],
                                 [(sum(ARGUMENT_BYTES[:i]), size) for i, size in enumerate(ARGUMENT_BYTES)])
                self.assertGreaterEqual(kernel[".max_flat_workgroup_size"], 64)
                self.assertEqual(kernel[".private_segment_fixed_size"], 0)
                # These would need PCIe atomics, or a runtime that services them.
                self.assertNotRegex(str(kernel[".args"]), "hostcall|printf")

    @needs_part("xpu")
    @needs(shutil.which("spirv-val") and shutil.which("ocloc"), "spirv-val and ocloc")
    def test_spirv(self):
        for dtype, devices in [("fp32", ["tgllp"]), ("fp16", ["tgllp", "dg1"]), ("bf16", ["acm-g10", "pvc"])]:
            image = self.shipped(f"{dtype}.spv", "xpu")
            standard = without_bf16_extension(image)
            self.assertEqual(standard == image, dtype != "bf16")
            self.tool("spirv-val", "-", stdin=standard)
            self.assertNotIn("Float64", self.tool("spirv-dis", "-", stdin=standard))
            for device in devices:
                self.assertIn("Build succeeded", self.tool(
                    "ocloc", "compile", "-spirv_input", "-file", IMAGES / f"{dtype}.spv", "-device", device))


if __name__ == "__main__":
    main()
