// Matrix products through cuBLASLt or hipBLASLt.
#pragma once

#include "backends/cuda_hip/vendor.h"

// Sets `context->blaslt`, unless `library` lacks a call. MI300's fp8 is E4M3 "FNUZ".
hwr_result hwr_blaslt_open(hwr_context *context, void *library, bool fp8_is_fnuz);
void hwr_blaslt_close(hwr_context *context);

// Whether the library has an algorithm for the dtype on this device.
bool hwr_blaslt_offers(hwr_context *context, hwr_dtype dtype);

// Leaves `version` as it is if it is not known. cuBLASLt's is read before it is opened.
void hwr_hipblaslt_version(const hwr_context *context, char version[HWR_VERSION_SIZE]);

hwr_result hwr_blaslt_list_algorithms(hwr_context *context, const hwr_product *product,
                                      hwr_algorithms *algorithms);
hwr_result hwr_blaslt_multiply(hwr_context *context, const hwr_product *product);

// The libraries' number for a dtype.
int hwr_blas_type(hwr_dtype dtype);

// C = alpha × A × B + beta × C. They are doubles for fp64, and floats for the rest.
typedef struct {
    union {
        float narrow;
        double wide;
    } alpha, beta;
} hwr_blas_scalars;

hwr_blas_scalars hwr_blas_scalars_of(hwr_dtype dtype, float alpha);
