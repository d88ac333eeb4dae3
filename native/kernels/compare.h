// Holds each element of a benchmark's product between two bounds from the host, and then poisons
// it, so that a later product which skips it is caught. Elements are compared by their bits, as
// whole numbers, which needs no arithmetic in their format and none that a fault could share.
//
// The right answers repeat down a column. So a work item loads the bounds of 16 bytes of a row
// once, and takes those bytes from every HWR_COMPARED_ROWS-th row.
#pragma once

#include "kernels/dialect.h"
#include "kernels/kernel_list.h"

#define DEFINE_COMPARE_KERNEL(name, bits)                                                        \
    typedef bits name##_vector __attribute__((vector_size(16)));                                 \
                                                                                                 \
    /* Rises with the number, from the NaNs that have a sign to those that have none. */         \
    ALWAYS_INLINE bits name##_rank(bits number) {                                                \
        const unsigned top = 8 * sizeof(bits) - 1;                                               \
        return (bits)(number ^ ((bits)(0 - (number >> top)) | (bits)1 << top));                  \
    }                                                                                            \
                                                                                                 \
    ALWAYS_INLINE void name(unsigned item, hwr_compare_args args) {                              \
        enum { COUNT = 16 / sizeof(bits) };                                                      \
        GLOBAL name##_vector *c = args.c;                                                        \
        GLOBAL const bits *bounds = args.bounds;                                                 \
        unsigned across = args.across, infinity = args.infinity;                                 \
        unsigned top = item / across, left = item % across, wrong = 0, kinds = 0;                \
        bits least[COUNT], span[COUNT];                                                          \
        for (unsigned i = 0; i < COUNT; i++) {                                                   \
            unsigned at = top % HWR_A_PERIOD * HWR_B_PERIOD + (left * COUNT + i) % HWR_B_PERIOD; \
            least[i] = name##_rank(bounds[2 * at]);                                              \
            span[i] = (bits)(name##_rank(bounds[2 * at + 1]) - least[i]);                        \
        }                                                                                        \
        for (unsigned row = top; row < args.rows; row += HWR_COMPARED_ROWS) {                    \
            name##_vector given = c[row * across + left];                                        \
            c[row * across + left] = (given ^ given) | (bits)POISON;                             \
            for (unsigned i = 0; i < COUNT; i++) {                                               \
                if ((bits)(name##_rank(given[i]) - least[i]) > span[i]) {                        \
                    unsigned exponent =                                                          \
                        (unsigned)(given[i] >> (8 * sizeof(bits) - 16)) & infinity;              \
                    kinds |= exponent == infinity ? HWR_TALLY_NON_FINITE : HWR_TALLY_FINITE;     \
                    wrong++;                                                                     \
                }                                                                                \
            }                                                                                    \
        }                                                                                        \
        add_to_tally(args.tallies + item, wrong, kinds);                                         \
    }

// Finite in every dtype, and over 60,000: hundreds of times any right answer.
#define POISON 0x7B7B7B7B7B7B7B7BU

DEFINE_COMPARE_KERNEL(compare_16, unsigned short)
DEFINE_COMPARE_KERNEL(compare_32, unsigned)
DEFINE_COMPARE_KERNEL(compare_64, unsigned64)
