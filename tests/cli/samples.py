"""Invented inputs, in the shapes that people post."""
import copy
import json

HONESTY = {"self_reported": True, "independently_verified": False,
           "full_model_capacity_tested": False, "network_training_tested": False}
FOUR_CHECKS = ["forward_backward", "adamw", "bounded_cpu_deltas", "safe_serialization"]


def changed(report, **changes):
    """A copy with fields set, or removed by None. A double underscore parts a path."""
    report = copy.deepcopy(report)
    for path, value in changes.items():
        *parents, key = [int(part) if part.isdigit() else part for part in path.split("__")]
        holder = report
        for parent in parents:
            holder = holder[parent]
        if value is None:
            del holder[key]
        else:
            holder[key] = value
    return report


PASS = {
    "schema": "hwreport.v1", "tool_version": "0.1.0", "source_sha256": "5e" * 32,
    "report_id": "00c0ffee0001", "generated_at_utc": "2026-03-14T09:26Z",
    "test_scope": "tiny_synthetic_offline", **HONESTY,
    "requested_device": "cuda", "selected_device": "cuda:0", "backend": "cuda",
    "environment": {"os_family": "Linux", "architecture": "x86_64", "runtime_version": "12.9",
                    "driver_version": "575.57.08"},
    "hardware_opt_in": True, "result": "passed", "stage": "complete",
    "checks": FOUR_CHECKS + ["matrix_products"], "checked_dtypes": ["fp64", "fp32", "bf16"],
    "matrix_library": "cublaslt",
    "hardware": {"gpu_model": "NVIDIA GeForce RTX 4090", "total_device_memory_gib": 23.5,
                 "memory_kind": "dedicated", "gpu_architecture": "sm_89"},
}

FAILURE = changed(PASS, report_id="00c0ffee0002", result="failed", stage="offline_preflight",
                  checks=None, checked_dtypes=None, failure_category="runtime_or_training_failure",
                  failure_cause="device_lost", failed_check="matrix_products",
                  failed_operation="synchronize", failed_dtype="bf16", vendor_code=719)

NO_DRIVER = changed(FAILURE, report_id="00c0ffee0003", stage="device_selection", backend=None,
                    selected_device=None, failure_category="backend_unavailable", hardware=None,
                    failure_cause="driver_missing", failed_check=None, failed_dtype=None,
                    failed_operation="count_devices", matrix_library=None, vendor_code=35)

TWO_DEVICES = changed(FAILURE, requested_device="cuda:all", devices=[
    {"device": "cuda:0", **{key: FAILURE[key] for key in (
        "result", "stage", "failure_category", "failure_cause", "failed_check", "failed_operation", "failed_dtype",
        "vendor_code", "hardware")}},
    {"device": "cuda:1", **{key: PASS[key] for key in (
        "result", "stage", "checked_dtypes", "matrix_library", "hardware")}},
])

DBMOE = {
    "schema": "dbmoe.hardware-report.v1", "report_id": "00c0ffee0004",
    "generated_at_utc": "2026-02-28T23:59Z", "dbmoe_version": "dbmoe-v3-20260131",
    "test_scope": "tiny_synthetic_offline", **HONESTY, "requested_device": "intel",
    "environment": {"os_family": "Windows", "architecture": "amd64", "torch_version": "2.11.0rc2",
                    "runtime_version": "2025.3.1"},
    "hardware_opt_in": True, "result": "passed", "stage": "complete", "source_sha256": "d0" * 32,
    "selected_device": "xpu:0", "backend": "xpu", "checks": FOUR_CHECKS,
    "xpu_memory_fraction": 0.25, "xpu_allocator_limit_gib": 3.001,
    "hardware": {"gpu_model": "Intel(R) Arc(TM) B580 Graphics",
                 "memory_kind": "dedicated_or_unknown", "total_device_memory_gib": 12.0},
}

TOPOLOGY = ("\t\x1b[4mGPU0\tGPU1\tNIC0\tCPU Affinity\tNUMA Affinity\tGPU NUMA ID\x1b[0m\n"
            "GPU0\t X \tNV12\tPXB\t0-31\t0\t\tN/A\n"
            "GPU1\tNV12\t X \tSYS\t32-63\t1\t\tN/A\n"
            "NIC0\tPXB\tSYS\t X \t\t\t\t\n\nNIC Legend:\n\n  NIC0: mlx5_CANARY\n")

DUMP = {
    "timestamp": "2026-04-01T08:15:42.123456",
    "gpu_info": {
        "driver_version": "570.86.15", "cuda_version": "12.8", "gpu_count": 2,
        "gpus": [{"index": index, "name": "NVIDIA A100-SXM4-80GB",
                  "uuid": f"GPU-0000000{index}-aaaa-bbbb-cccc-dddddddddddd",
                  "pci_bus_id": f"00000000:{index}7:00.0", "pcie_link_gen": 4, "pcie_link_width": 16,
                  "vram_total_mb": 81920, "vram_used_mb": 0, "vram_free_mb": 81153,
                  "power_draw": 61.27, "power_limit": 400.0, "clock_sm": 210, "clock_mem": 1593,
                  "temperature": 31 + index, "fan_speed": 0, "persistence_mode": True,
                  "compute_mode": "Exclusive_Process", "serial_number": f"156000000000{index}",
                  "ecc_errors_single": 3, "ecc_errors_double": 0} for index in range(2)],
        "topology": TOPOLOGY, "detected_gpu_type": "a100", "gpu_label": "CANARY label"},
    "memory_bench": {"memory": {
        "source": "pytorch", "h2d_bandwidth_gbps": 9.4, "d2h_bandwidth_gbps": 7.7,
        "d2d_bandwidth_gbps": 712.34, "peak_bandwidth_gbps": 2039, "efficiency_pct": 34.9,
        "bandwidth_by_size": {"1": {"h2d_gbps": 3.1, "d2h_gbps": 1.2, "d2d_gbps": 35.5},
                              "256": {"h2d_gbps": 9.4, "d2h_gbps": 7.7, "d2d_gbps": 712.34}}}},
    "compute_bench": {"compute": {
        "per_dtype_tflops": {"fp32": 18.9, "bf16": 261.5, "fp8": "unsupported"},
        "peak_tflops": {"fp32": 19.5}, "pass_thresholds_tflops": {"fp32": 17},
        "per_gpu": [], "matrix_size": 4096, "warmup": 10, "iterations": 100}},
}

REPORTS = [PASS, FAILURE, NO_DRIVER, TWO_DEVICES, DBMOE]


def fenced(report):
    return f"```json\n{json.dumps(report, indent=2)}\n```\n"


def quoted(text, prefix="> "):
    return "".join(prefix + line for line in text.splitlines(keepends=True))


def thread(*posts, title="A hardware report", number=7):
    """What `gh issue view` prints. Each post is (author, text or report)."""
    first, *comments = [{"author": {"login": author},
                         "body": fenced(body) if isinstance(body, dict) else body}
                        for author, body in posts]
    return {"url": f"https://github.com/example/project/issues/{number}", "title": title, **first,
            "comments": comments}
