// docs/pytorch.md has the arithmetic.
#include "framework/checks.h"

#include "selftest/dtypes.h"
#include "selftest/training.h"

#include <math.h>

// Roundings to the narrow format on the way to one result.
#define LAYER_ROUNDINGS 4     // two inputs, a partial result and the output
#define AUTOCAST_ROUNDINGS 48 // three in each of eight products, forward and then backward

// For algorithms that magnify errors, such as Winograd's, and for units that truncate.
#define HEADROOM 4

static double rounding_error(const hwr_torch_device *device, hwr_dtype dtype, bool is_backward) {
    if (dtype == HWR_DTYPE_FP32 && device->backend != HWR_BACKEND_CPU) {
        dtype = HWR_DTYPE_TF32;
    } else if (dtype == HWR_DTYPE_FP16 && is_backward && device->has_bf16_gradients) {
        dtype = HWR_DTYPE_BF16;
    }
    return ldexp(1, -(int)hwr_dtype_facts_of(dtype).precision);
}

// In fp32 it is the long sums that count, as in the self-test.
double hwr_layer_tolerance(const hwr_torch_device *device, hwr_dtype dtype, bool is_backward) {
    return fmax(HEADROOM * LAYER_ROUNDINGS * rounding_error(device, dtype, is_backward),
                HWR_TENSOR_TOLERANCE);
}

// So many are independent, and add as a random walk. Sums that cancel double that.
double hwr_autocast_tolerance(const hwr_torch_device *device, hwr_dtype dtype) {
    return HEADROOM * 2 * sqrt(AUTOCAST_ROUNDINGS) * rounding_error(device, dtype, true);
}

void hwr_tolerance_tell(const char *what, hwr_dtype dtype, double error, double tolerance) {
    fprintf(stderr, "worker: %s in %s is out by %.3f of its tolerance\n", what,
            hwr_term_name(hwr_dtype_names, dtype), error / tolerance);
}
