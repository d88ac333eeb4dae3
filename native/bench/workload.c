#include "bench/workload.h"

#include "device/tally.h"
#include "device/timing.h"
#include "selftest/dtypes.h"

#include <stdlib.h>

#define COMPARED_BYTES 16 // by one work item, in each of its rows

static hwr_dtype output_dtype(const hwr_workload *w) {
    return hwr_dtype_facts_of(w->product.dtype).output;
}

static uint32_t items_across(const hwr_workload *w) {
    return w->product.columns * hwr_dtype_facts_of(output_dtype(w)).bytes / COMPARED_BYTES;
}

static hwr_buffer take(hwr_workload *w, size_t elements, hwr_dtype dtype) {
    size_t bytes = elements * hwr_dtype_facts_of(dtype).bytes;
    if (bytes > w->bytes_left) {
        return (hwr_buffer){0};
    }
    w->bytes_left -= bytes;
    return hwr_device_try_allocate(w->device, bytes);
}

static bool queue_check(const hwr_workload *w, hwr_buffer output) {
    static const struct {
        hwr_kernel kernel;
        uint16_t infinity;
    } by_dtype[HWR_DTYPE_END] = {
        [HWR_DTYPE_FP16] = {HWR_KERNEL_COMPARE_16, 0x7C00},
        [HWR_DTYPE_BF16] = {HWR_KERNEL_COMPARE_16, 0x7F80},
        [HWR_DTYPE_FP32] = {HWR_KERNEL_COMPARE_32, 0x7F80},
        [HWR_DTYPE_FP64] = {HWR_KERNEL_COMPARE_64, 0x7FF0},
    };
    hwr_dtype dtype = output_dtype(w);
    hwr_launch launch = HWR_LAUNCH(
        by_dtype[dtype].kernel, hwr_compare_args, .tallies = (hwr_tally *)w->tallies.address,
        .c = output.address, .bounds = w->bounds.address,
        .items = HWR_COMPARED_ROWS * items_across(w), .rows = w->product.rows,
        .across = items_across(w), .infinity = by_dtype[dtype].infinity);
    return !w->device->has_failed && hwr_device_queue_launch(w->device, launch);
}

static bool check(const hwr_workload *w, hwr_buffer output) {
    return hwr_device_begin(w->device, HWR_OPERATION_COMPARE_RESULTS) && queue_check(w, output);
}

void hwr_workload_add_outputs(hwr_workload *w, unsigned count) {
    if (w->output_count >= count) {
        return;
    }
    hwr_workload_collect(w);
    while (w->output_count < count && w->output_count < HWR_COUNT_OF(w->outputs)) {
        hwr_buffer output = take(w, (size_t)w->product.rows * w->product.columns, output_dtype(w));
        if (!output.address) {
            break;
        }
        w->outputs[w->output_count++] = output;
        check(w, output);
    }
    hwr_tallies_take(w->device, w->tallies); // those checks were only to poison them
}

static bool allocate(hwr_workload *w) {
    size_t elements = (size_t)w->product.rows * w->product.depth;
    w->a = take(w, elements, w->product.dtype);
    w->b = take(w, elements, w->product.dtype);
    w->bounds = take(w, HWR_NORMALS_BOUND_COUNT, output_dtype(w));
    w->tallies = hwr_tallies_try_new(w->device, HWR_COMPARED_ROWS * items_across(w));
    if (w->a.address && w->b.address && w->bounds.address && w->tallies.address) {
        hwr_workload_add_outputs(w, 1);
    }
    w->product.a = w->a.address;
    w->product.b = w->b.address;
    w->product.c = w->outputs[0].address;
    return w->output_count > 0;
}

hwr_workload *hwr_workload_new(hwr_device *device, uint32_t size, uint64_t most_bytes) {
    hwr_workload *w = malloc(sizeof *w);
    if (!w) {
        return NULL;
    }
    *w = (hwr_workload){device, {device->step.dtype, size, size, size}, .bytes_left = most_bytes};
    if (!allocate(w) || !hwr_workload_fill(w)) {
        hwr_workload_free(w);
        return NULL;
    }
    return w;
}

void hwr_workload_free(hwr_workload *w) {
    if (!w) {
        return;
    }
    for (unsigned i = 0; i < w->output_count; i++) {
        hwr_device_release(w->device, w->outputs[i]);
    }
    hwr_device_release(w->device, w->tallies);
    hwr_device_release(w->device, w->bounds);
    hwr_device_release(w->device, w->b);
    hwr_device_release(w->device, w->a);
    free(w);
}

// Each product has an output of its own, so that the checks can wait until the timer has stopped.
static double time_in_a_row(hwr_workload *w, unsigned count) {
    hwr_product product = w->product;
    double seconds = 0;
    bool is_sound = hwr_device_start_timer(w->device, HWR_OPERATION_MATRIX_PRODUCT);
    for (unsigned i = 0; is_sound && i < count; i++) {
        product.c = w->outputs[i].address;
        is_sound = hwr_device_queue_product(w->device, &product);
    }
    hwr_device_stop_timer(w->device, &seconds);
    for (unsigned i = 0; i < count; i++) {
        check(w, w->outputs[i]);
    }
    return seconds;
}

double hwr_workload_time(hwr_workload *w, unsigned repeats) {
    double total_s = 0;
    for (unsigned left = repeats; left;) {
        unsigned count = left < w->output_count ? left : w->output_count;
        double seconds = time_in_a_row(w, count);
        if (seconds == 0) {
            return 0;
        }
        total_s += seconds;
        left -= count;
    }
    return total_s / repeats;
}

bool hwr_workload_queue(hwr_workload *w, unsigned repeats) {
    for (unsigned i = 0; i < repeats && !w->device->has_failed; i++) {
        hwr_device_queue_product(w->device, &w->product);
        queue_check(w, w->outputs[0]);
    }
    return !w->device->has_failed;
}

bool hwr_workload_try(hwr_workload *w) {
    return hwr_device_try_product(w->device, &w->product) && check(w, w->outputs[0]);
}

uint64_t hwr_workload_collect(hwr_workload *w) {
    hwr_total wrong = hwr_tallies_take(w->device, w->tallies);
    if (wrong.count) {
        bool is_finite = !(wrong.bits & HWR_TALLY_NON_FINITE);
        hwr_device_fail(w->device, is_finite ? HWR_CAUSE_WRONG_RESULT : HWR_CAUSE_NON_FINITE,
                        "a product under load is wrong");
    }
    return wrong.count;
}

bool hwr_workload_prove(hwr_workload *w) {
    hwr_workload_collect(w);
    check(w, w->outputs[0]);
    uint64_t elements = (uint64_t)w->product.rows * w->product.columns;
    return hwr_tallies_take(w->device, w->tallies).count == elements ||
           hwr_device_fail(w->device, HWR_CAUSE_WRONG_RESULT,
                           "the kernel that checks products missed elements that were poisoned");
}
