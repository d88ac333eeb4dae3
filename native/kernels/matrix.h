// Matrix products for a device whose vendor library is not installed: C = A × Bᵀ, a 4 × 4 tile to
// a work item. The fp16 and bf16 kernels exist only where the device's own arithmetic does them.
#pragma once

#include "kernels/dialect.h"
#include "kernels/kernel_list.h"

// `multiply_add(a, b, sum)` takes two elements and a sum in fp32; `finish(sum)` gives an element.
// Rows past an edge repeat the last one, so the inner loop has no branch.
#define DEFINE_MATRIX_KERNEL(name, element, multiply_add, finish)                              \
    static inline void name(unsigned item, hwr_matrix_args args) {                             \
        enum { TILE = HWR_MATRIX_TILE };                                                       \
        GLOBAL element *c = args.c;                                                            \
        GLOBAL const element *a = args.a, *b = args.b;                                         \
        unsigned rows = args.rows, columns = args.columns, depth = args.depth;                 \
        unsigned across = (columns + TILE - 1) / TILE;                                         \
        unsigned top = item / across * TILE, left = item % across * TILE;                      \
        unsigned a_rows[TILE], b_rows[TILE];                                                   \
        float sums[TILE][TILE];                                                                \
        for (unsigned i = 0; i < TILE; i++) {                                                  \
            a_rows[i] = (top + i < rows ? top + i : rows - 1) * depth;                         \
            b_rows[i] = (left + i < columns ? left + i : columns - 1) * depth;                 \
            for (unsigned j = 0; j < TILE; j++) {                                              \
                sums[i][j] = 0;                                                                \
            }                                                                                  \
        }                                                                                      \
        for (unsigned k = 0; k < depth; k++) {                                                 \
            for (unsigned i = 0; i < TILE; i++) {                                              \
                for (unsigned j = 0; j < TILE; j++) {                                          \
                    sums[i][j] = multiply_add(a[a_rows[i] + k], b[b_rows[j] + k], sums[i][j]); \
                }                                                                              \
            }                                                                                  \
        }                                                                                      \
        for (unsigned i = 0; i < TILE; i++) {                                                  \
            for (unsigned j = 0; j < TILE; j++) {                                              \
                if (top + i < rows && left + j < columns) {                                    \
                    c[(top + i) * columns + left + j] = finish(sums[i][j]);                    \
                }                                                                              \
            }                                                                                  \
        }                                                                                      \
    }

#define MULTIPLY_ADD(a, b, sum) ((a) * (b) + (sum))

DEFINE_MATRIX_KERNEL(matrix_fp32, float, MULTIPLY_ADD, (float))

#if HWR_WITH_FP16
#if defined(__OPENCL_C_VERSION__)
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef half fp16;
#else
typedef _Float16 fp16;
#endif
#define MULTIPLY_ADD_FP16(a, b, sum) ((float)(fp16)((a) * (b)) + (sum))
DEFINE_MATRIX_KERNEL(matrix_fp16, fp16, MULTIPLY_ADD_FP16, (fp16))
#endif

#if HWR_WITH_BF16
typedef unsigned short bf16;

#if defined(__OPENCL_C_VERSION__)
// SPV_INTEL_bfloat16_conversion, which llvm-spirv recognises by these names.
float __attribute__((overloadable)) intel_convert_as_bfloat16_float(bf16 value);
bf16 __attribute__((overloadable)) intel_convert_bfloat16_as_ushort(float value);
#define round_to_bf16 intel_convert_bfloat16_as_ushort
#else
static inline bf16 round_to_bf16(float value) {
    unsigned bits = bits_of_float(value);
    return (bf16)(__builtin_isnan(value) ? 0x7FC0U : (bits + 0x7FFFU + (bits >> 16 & 1)) >> 16);
}
#endif

static inline float multiply_add_bf16(bf16 a, bf16 b, float sum) {
#if defined(__NVPTX__) // from sm_80
    bf16 product = 0;
    __asm__("fma.rn.bf16 %0, %1, %2, %0;" : "+h"(product) : "h"(a), "h"(b));
    return float_from_bits((unsigned)product << 16) + sum;
#elif defined(__AMDGCN__) // from gfx11; CDNA's bf16 needs a whole wavefront to cooperate
    typedef short pair __attribute__((ext_vector_type(2)));
    return __builtin_amdgcn_fdot2_f32_bf16((pair){(short)a, 0}, (pair){(short)b, 0}, sum, 0);
#else
    return intel_convert_as_bfloat16_float(a) * intel_convert_as_bfloat16_float(b) + sum;
#endif
}

DEFINE_MATRIX_KERNEL(matrix_bf16, bf16, multiply_add_bf16, round_to_bf16)
#endif
