// Matrix products through hipBLAS, for the cards and releases that hipBLASLt does not serve.
#include "backends/cuda_hip/blaslt.h"
#include "backends/cuda_hip/blaslt_abi.h"
#include "backends/cuda_hip/hip.h"
#include "backends/cuda_hip/hipblas_abi.h"
#include "backends/search.h"

#include <stdio.h>
#include <stdlib.h>

#define MEMBER(name, ...) int (*(name))(__VA_ARGS__);

static struct {
    HIPBLAS_CALLS(MEMBER)
} hipblas;

bool hwr_hipblas_bind(void *library) {
    bool is_whole = library != NULL;
#define BIND(name, ...) \
    is_whole = is_whole && hwr_library_bind(library, "hipblas" #name, (void *)&hipblas.name);
    HIPBLAS_CALLS(BIND)
    return is_whole;
}

hwr_result hwr_hipblas_open(hwr_context *context) {
    void *created = NULL;
    HWR_TRY(hwr_gpu_blas_result(hipblas.Create(&created)));
    context->hipblas = created;
    return HWR_OK;
}

// hipBLAS has no call for its own. The kernels are rocBLAS's, whose version ends in a commit.
void hwr_hipblas_version(void *library, char version[HWR_VERSION_SIZE]) {
    int (*get)(char *text, size_t size) = NULL;
    char theirs[128] = {0};
    // Windows does not look in what a library needs, but NULL asks all that are loaded.
    if (!hwr_library_bind(HWR_IS_WINDOWS ? NULL : library, "rocblas_get_version_string",
                          (void *)&get) ||
        get(theirs, sizeof theirs - 1) != 0) {
        return;
    }
    unsigned long numbers[3];
    char *at = theirs;
    for (size_t i = 0; i < HWR_COUNT_OF(numbers); i++) {
        numbers[i] = strtoul(at, &at, 10) % 1000;
        at += *at == '.';
    }
    snprintf(version, HWR_VERSION_SIZE, "%lu.%lu.%lu", numbers[0], numbers[1], numbers[2]);
}

void hwr_hipblas_close(hwr_context *context) {
    if (context->hipblas) {
        hipblas.Destroy(context->hipblas);
    }
}

hwr_result hwr_hipblas_multiply(hwr_context *context, const hwr_product *product) {
    static const int old_types[HWR_DTYPE_END] = {[HWR_DTYPE_FP16] = HIPBLAS_OLD_16F,
                                                 [HWR_DTYPE_FP32] = HIPBLAS_OLD_32F,
                                                 [HWR_DTYPE_FP64] = HIPBLAS_OLD_64F,
                                                 [HWR_DTYPE_BF16] = HIPBLAS_OLD_16BF};
    bool is_fp64 = product->dtype == HWR_DTYPE_FP64;
    int type = hwr_blas_type(product->dtype);
    int compute = is_fp64 ? BLAS_COMPUTE_64F : BLAS_COMPUTE_32F;
    // ROCm 7 kept the name hipblasGemmEx, and changed the enums that it takes.
    if (hwr_hip_major < 7) {
        type = old_types[product->dtype];
        compute = old_types[is_fp64 ? HWR_DTYPE_FP64 : HWR_DTYPE_FP32];
    }
    hwr_blas_scalars scalars = hwr_blas_scalars_of(product->dtype, 1);
    int rows = (int)product->rows, columns = (int)product->columns, depth = (int)product->depth;
    return hwr_gpu_blas_result(hipblas.GemmEx(context->hipblas, BLAS_OP_T, BLAS_OP_N, columns, rows,
                                              depth, &scalars.alpha, product->b, type, depth,
                                              product->a, type, depth, &scalars.beta, product->c,
                                              type, columns, compute, HIPBLAS_DEFAULT_ALGORITHM));
}
