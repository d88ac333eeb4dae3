// Runs a kernel on the host, as a loop over its work items.
#pragma once

#include "kernels/compare.h"
#include "kernels/launch.h"
#include "kernels/matrix.h"
#include "kernels/memory.h"
#include "kernels/training.h"

#include <stdbool.h>

// These two are for a function that has `launch`, and the items from `first` to before `end`.
#define HWR_HOST_KERNEL_ARGUMENTS            \
    void *const *p = launch->pointers;       \
    const uint32_t *n = launch->sizes;       \
    void *p0 = p[0], *p1 = p[1], *p2 = p[2]; \
    unsigned n0 = n[0], n1 = n[1], n2 = n[2], n3 = n[3]

#define HWR_HOST_KERNEL_CASE(constant, function, ...)     \
    case HWR_KERNEL_##constant:                           \
        for (unsigned item = first; item < end; item++) { \
            function(item, __VA_ARGS__);                  \
        }                                                 \
        return true;

ALWAYS_INLINE bool run_checking_items(const hwr_launch *launch, unsigned first, unsigned end) {
    HWR_HOST_KERNEL_ARGUMENTS;
    switch (launch->kernel) {
        HWR_CHECKING_KERNELS(HWR_HOST_KERNEL_CASE)
    default:
        return false;
    }
}

// A build for any x86-64 has only SSE2, which cannot keep up with the memory.
#if defined(__x86_64__)
#define HWR_WIDE_VECTORS __attribute__((target("avx2")))
#define HWR_HAS_WIDE_VECTORS __builtin_cpu_supports("avx2")
#else
#define HWR_WIDE_VECTORS
#define HWR_HAS_WIDE_VECTORS false
#endif

HWR_WIDE_VECTORS static inline bool run_checking_items_widely(const hwr_launch *launch,
                                                              unsigned first, unsigned end) {
    return run_checking_items(launch, first, end);
}

// False for the fp16 and bf16 kernels, which the host lacks.
static inline bool hwr_host_run_items(const hwr_launch *launch, unsigned first, unsigned end) {
    HWR_HOST_KERNEL_ARGUMENTS, n4 = n[4], n5 = n[5], n6 = n[6], n7 = n[7];
    void *p3 = p[3], *p4 = p[4];
    switch (launch->kernel) {
        HWR_TRAINING_KERNELS(HWR_HOST_KERNEL_CASE)
        HWR_FP32_KERNELS(HWR_HOST_KERNEL_CASE)
    default:
        return HWR_HAS_WIDE_VECTORS ? run_checking_items_widely(launch, first, end)
                                    : run_checking_items(launch, first, end);
    }
}
