// A kernel and its arguments, as the host hands them to a back end.
#pragma once

#include "kernels/kernel_list.h"

#include <stdint.h>

typedef struct {
    hwr_kernel kernel;
    void *pointers[HWR_KERNEL_POINTERS];
    uint32_t sizes[HWR_KERNEL_SIZES];
} hwr_launch;
