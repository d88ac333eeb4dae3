#include "worker/environment.h"

#include "os/self.h"

#include <stdlib.h>

const hwr_override hwr_overrides[] = {
    {HWR_BACKEND_CUDA, "NVIDIA_TF32_OVERRIDE"},
    {HWR_BACKEND_CUDA, "CUBLAS_EMULATE_SINGLE_PRECISION"},
    {HWR_BACKEND_CUDA, "CUBLAS_EMULATE_DOUBLE_PRECISION"},
    {HWR_BACKEND_CUDA, "CUBLAS_EMULATION_STRATEGY"},
    {HWR_BACKEND_CUDA, "CUBLAS_FIXEDPOINT_EMULATION_MANTISSA_BIT_COUNT"},
    // hwreport's kernels are PTX alone, and most of cuBLASLt's have none.
    {HWR_BACKEND_CUDA, "CUDA_DISABLE_PTX_JIT", HWR_UNSET_NATIVELY},
    {HWR_BACKEND_CUDA, "CUDA_DISABLE_JIT", HWR_UNSET_NATIVELY},
    {HWR_BACKEND_CUDA, "CUDA_FORCE_PTX_JIT", HWR_UNSET_NATIVELY},
    {HWR_BACKEND_CUDA, "CUDA_FORCE_JIT", HWR_UNSET_NATIVELY},
    {HWR_BACKEND_CUDA, "CUDA_LAUNCH_BLOCKING",
     HWR_UNSET_NATIVELY}, // which leaves the card idle between launches
    {HWR_BACKEND_ROCM, "HIPBLASLT_OVERRIDE_COMPUTE_TYPE_XF32"},
    {HWR_BACKEND_ROCM, "HIPBLASLT_EMULATE_SINGLE_PRECISION"},
    {HWR_BACKEND_ROCM, "HIPBLASLT_EMULATE_DOUBLE_PRECISION"},
    {HWR_BACKEND_ROCM, "ROCBLAS_INTERNAL_FP16_ALT_IMPL"},
    {HWR_BACKEND_ROCM, "ROCBLAS_INTERNAL_FP16_ALT_IMPL_RNZ"},
    // These pass options, such as fast maths, to Intel's compiler.
    {HWR_BACKEND_XPU, "IGC_ExtraOCLOptions"},
    {HWR_BACKEND_XPU, "IGC_ExtraOCLInternalOptions"},
    {HWR_BACKEND_CPU, "ONEDNN_DEFAULT_FPMATH_MODE", HWR_UNSET_FOR_PYTORCH},
    {HWR_BACKEND_CPU, "DNNL_DEFAULT_FPMATH_MODE", HWR_UNSET_FOR_PYTORCH},
    {HWR_BACKEND_CUDA, "TORCH_ALLOW_TF32_CUBLAS_OVERRIDE", HWR_UNSET_FOR_PYTORCH},
    {HWR_BACKEND_MPS, "PYTORCH_MPS_FAST_MATH", HWR_UNSET_FOR_PYTORCH},
    {0},
};

void hwr_environment_prepare(bool is_for_pytorch) {
    for (const hwr_override *override = hwr_overrides; override->name; override++) {
        if (hwr_override_is_unset(override, is_for_pytorch)) {
            hwr_variable_set(override->name, NULL);
        }
    }
    // A run keeps no state, so the drivers keep no cache of compiled kernels.
    hwr_variable_set("CUDA_CACHE_DISABLE", "1");
    hwr_variable_set("AMD_COMGR_CACHE", "0");
    hwr_variable_set("NEO_CACHE_PERSISTENT", "0");
    if (is_for_pytorch) {
        return;
    }
    // OpenBLAS would start a thread for each processor as it loads. Its back end adds them later.
    hwr_variable_set("OPENBLAS_NUM_THREADS", "1");
    if (!getenv("OPENBLAS_THREAD_TIMEOUT")) { // idle threads then spin for 2^16 cycles, not 2^26
        hwr_variable_set("OPENBLAS_THREAD_TIMEOUT", "16");
    }
}
