// A workload's numbers: its operands, and the bounds of a right answer.
#include "bench/workload.h"

#include "selftest/dtypes.h"
#include "selftest/random.h"

#include <math.h>
#include <stdlib.h>

#define FULL_TURN 6.283185307179586 // in radians

// The error that summing may add, as a share of a typical output, which is √size. Each allows for
// any order of the sum, so a library need not give the same bits twice; for tensor cores that cut
// off their sums; and for partial sums that are stored in the output's format. fp32's is well under
// the error of tf32, so a product in the wrong precision fails.
static const double summing_error[HWR_DTYPE_END] = {
    [HWR_DTYPE_FP64] = 1e-10, [HWR_DTYPE_FP32] = 1e-4, [HWR_DTYPE_TF32] = 5e-3,
    [HWR_DTYPE_FP16] = 1e-2,  [HWR_DTYPE_BF16] = 5e-2, [HWR_DTYPE_FP8] = 1e-1,
};

static void draw(hwr_dtype dtype, double *values, size_t count) {
    uint64_t state = dtype;
    for (size_t i = 0; i < count; i += 2) { // Box and Muller's method
        double radius = sqrt(-2 * log((double)((hwr_random_next(&state) >> 11) + 1) * 0x1p-53));
        double angle = FULL_TURN * (double)(hwr_random_next(&state) >> 11) * 0x1p-53;
        values[i] = hwr_dtype_round(dtype, radius * cos(angle));
        values[i + 1] = hwr_dtype_round(dtype, radius * sin(angle));
    }
}

static double dot(const double *a, const double *b, size_t depth) {
    enum { LANES = 4 }; // independent sums, which the processor overlaps
    double sums[LANES] = {0};
    for (size_t k = 0; k < depth; k += LANES) {
        for (size_t lane = 0; lane < LANES; lane++) {
            sums[lane] += a[k + lane] * b[k + lane];
        }
    }
    return sums[0] + sums[1] + sums[2] + sums[3];
}

static void find_bounds(const hwr_product *product, const double *a, const double *b,
                        double *bounds) {
    hwr_dtype output = hwr_dtype_facts_of(product->dtype).output;
    size_t depth = product->depth;
    double rounding = ldexp(1, 1 - (int)hwr_dtype_facts_of(output).precision);
    double summing = summing_error[product->dtype] * sqrt((double)depth);
    for (size_t pair = 0; pair < HWR_NORMALS_BOUND_COUNT / 2; pair++) {
        double right = dot(a + pair / HWR_B_PERIOD * depth, b + pair % HWR_B_PERIOD * depth, depth);
        double allowed = summing + rounding * fabs(right);
        bounds[2 * pair] = hwr_dtype_round(output, right - allowed);
        bounds[2 * pair + 1] = hwr_dtype_round(output, right + allowed);
    }
}

// Fills `to` with the values, over and over. False if the host is short of memory.
static bool upload_repeated(hwr_device *device, hwr_buffer to, hwr_dtype dtype,
                            const double *values, size_t count) {
    size_t bytes = count * hwr_dtype_facts_of(dtype).bytes;
    char *encoded = malloc(bytes);
    if (!encoded) {
        return false;
    }
    hwr_dtype_encode(dtype, values, count, encoded);
    for (size_t done = 0; done < to.bytes; done += bytes) {
        hwr_device_upload(device, to, done, encoded,
                          to.bytes - done < bytes ? to.bytes - done : bytes);
    }
    free(encoded);
    return !device->has_failed;
}

bool hwr_workload_fill(const hwr_workload *w) {
    const hwr_product *product = &w->product;
    size_t a_count = (size_t)HWR_A_PERIOD * product->depth;
    size_t b_count = (size_t)HWR_B_PERIOD * product->depth;
    double *a_rows = calloc(a_count + b_count + HWR_NORMALS_BOUND_COUNT, sizeof *a_rows);
    if (!a_rows) {
        return false;
    }
    double *b_rows = a_rows + a_count, *limits = b_rows + b_count;
    draw(product->dtype, a_rows, a_count + b_count);
    find_bounds(product, a_rows, b_rows, limits);
    bool is_done = upload_repeated(w->device, w->a, product->dtype, a_rows, a_count) &&
                   upload_repeated(w->device, w->b, product->dtype, b_rows, b_count) &&
                   upload_repeated(w->device, w->bounds, hwr_dtype_facts_of(product->dtype).output,
                                   limits, HWR_NORMALS_BOUND_COUNT);
    free(a_rows);
    return is_done;
}
