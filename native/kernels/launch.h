// A kernel and its arguments, as the host hands them to a back end.
#pragma once

#include "kernels/arguments.h"

#include <stdint.h>
#include <string.h>

typedef struct {
    hwr_kernel kernel;
    void *pointers[HWR_KERNEL_POINTERS];
    uint32_t sizes[HWR_KERNEL_SIZES];
} hwr_launch;

// Gives an hwr_launch, as in HWR_LAUNCH(HWR_KERNEL_ROUTE, hwr_route_args, .gates = gates, ...).
#define HWR_LAUNCH(kernel, type, ...) \
    hwr_launch_pack(kernel, &(type){__VA_ARGS__}, HWR_POINTER_BYTES(type), HWR_SIZE_BYTES(type))

static inline hwr_launch hwr_launch_pack(hwr_kernel kernel, const void *args, size_t pointer_bytes,
                                         size_t size_bytes) {
    hwr_launch launch = {.kernel = kernel};
    memcpy(launch.pointers, args, pointer_bytes);
    memcpy(launch.sizes, (const char *)args + pointer_bytes, size_bytes);
    return launch;
}

#define HWR_ARGS_FIT(constant, function, type)                                            \
    _Static_assert(HWR_POINTER_BYTES(type) % sizeof(void *) == 0 &&                       \
                       HWR_POINTER_BYTES(type) <= HWR_KERNEL_POINTERS * sizeof(void *) && \
                       HWR_SIZE_BYTES(type) <= HWR_KERNEL_SIZES * sizeof(uint32_t),       \
                   #type " does not fit a launch");
HWR_KERNELS(HWR_ARGS_FIT)
