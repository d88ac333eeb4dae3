// Compiled kernels, carried inside a back end's module.
#pragma once

#include "kernels/kernel_list.h"
#include "terms.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *start, *end; // a NUL follows, as PTX needs
    uint32_t dtypes;         // HWR_BIT of each matrix kernel that it has
} hwr_image;

#if defined(_WIN32)
#define HWR_EMBED_OPENING ".section .rdata,\"dr\"\n"
#define HWR_EMBED_CLOSING ".text"
#define HWR_EMBED_LINKAGE extern
#else
#define HWR_EMBED_OPENING ".pushsection .rodata\n"
#define HWR_EMBED_CLOSING ".popsection"
#define HWR_EMBED_LINKAGE __attribute__((visibility("hidden"))) extern
#endif

// Defines `name` and `name##_end` as the bytes of a file that the build made. ROCm wants its code
// objects on page boundaries.
#define HWR_EMBED(name, file)                                                          \
    __asm__(HWR_EMBED_OPENING ".balign 4096\n" #name ":\n.incbin \"" file "\"\n" #name \
                              "_end:\n.byte 0\n" HWR_EMBED_CLOSING);                   \
    HWR_EMBED_LINKAGE const char name[], name##_end[]

#define HWR_UP_TO_FP32 HWR_BIT(HWR_DTYPE_FP32)
#define HWR_UP_TO_FP16 (HWR_UP_TO_FP32 | HWR_BIT(HWR_DTYPE_FP16))
#define HWR_UP_TO_BF16 (HWR_UP_TO_FP16 | HWR_BIT(HWR_DTYPE_BF16))

// The kernel's symbol, or NULL if the image lacks it.
static inline const char *hwr_image_symbol(const hwr_image *image, hwr_kernel kernel) {
    static const char *const symbols[] = {HWR_KERNELS(HWR_KERNEL_SYMBOL)};
    hwr_dtype dtype = HWR_DTYPE_FP32;
    if (kernel == HWR_KERNEL_MATRIX_FP16) {
        dtype = HWR_DTYPE_FP16;
    } else if (kernel == HWR_KERNEL_MATRIX_BF16) {
        dtype = HWR_DTYPE_BF16;
    }
    return image->dtypes & HWR_BIT(dtype) ? symbols[kernel] : NULL;
}
