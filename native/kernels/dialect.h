// The narrow dialect of C that the kernels are written in. It compiles as host C, as freestanding C
// for NVIDIA and AMD, and as OpenCL C for Intel. There is no maths library on those routes.
#pragma once

#include "kernels/arguments.h"

#if defined(__OPENCL_C_VERSION__) || defined(__AMDGCN__) || defined(__NVPTX__)
#define ON_A_GPU 1
#else
#define ON_A_GPU 0
#endif

#if defined(__OPENCL_C_VERSION__)
typedef unsigned long unsigned64;
#else
typedef unsigned long long unsigned64;
#endif

// For code whose speed counts: it takes on its caller's constants and instruction set.
#define ALWAYS_INLINE static inline __attribute__((always_inline))

typedef union {
    float value;
    unsigned bits;
} float_bits;

static inline float float_from_bits(unsigned bits) {
    float_bits both;
    both.bits = bits;
    return both.value;
}

static inline unsigned bits_of_float(float value) {
    float_bits both;
    both.value = value;
    return both.bits;
}

// A sound device never touches its tallies, so they cost it no traffic.
ALWAYS_INLINE void add_to_tally(GLOBAL hwr_tally *tally, unsigned count, unsigned bits) {
    if (count) {
        tally->count += count;
        tally->bits |= bits;
    }
}

static inline float square_root(float x) {
    return __builtin_sqrtf(x);
}

// e^x = 2^n e^r with |r| <= ln(2)/2, by Taylor's series. ln 2 is split so that r stays exact.
static inline float exponential(float x) {
    if (!(x > -80.0F && x < 80.0F)) {
        return x < 0.0F ? 0.0F : x * 3e38F; // NaN and overflow stay visible
    }
    int n = (int)(x * 1.44269504F + (x < 0.0F ? -0.5F : 0.5F));
    float r = (x - (float)n * 0.693359375F) + (float)n * 2.12194440e-4F;
    float sum = 1.0F;
    for (int term = 8; term >= 1; term--) {
        sum = 1.0F + sum * r / (float)term;
    }
    return sum * float_from_bits((unsigned)(n + 127) << 23);
}

// For x >= 1: ln x = n ln 2 + 2 atanh((m - 1) / (m + 1)), where x = 2^n m.
static inline float logarithm(float x) {
    unsigned bits = bits_of_float(x);
    float mantissa = float_from_bits((bits & 0x007FFFFFU) | 0x3F800000U);
    float s = (mantissa - 1.0F) / (mantissa + 1.0F);
    float sum = 0.0F;
    for (int power = 15; power >= 1; power -= 2) {
        sum = sum * s * s + 1.0F / (float)power;
    }
    return (float)((int)(bits >> 23) - 127) * 0.693147181F + 2.0F * s * sum + 0.0F * x;
}
