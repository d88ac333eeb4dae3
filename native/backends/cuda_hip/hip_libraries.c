// Chooses among hipBLASLt, hipBLAS and hwreport's own kernels for an AMD card.
#include "backends/cuda_hip/blaslt.h"
#include "backends/cuda_hip/hip.h"
#include "backends/search.h"
#include "os/self.h"

typedef struct {
    const char *numbered, *plain;
    unsigned majors[3][2];       // its oldest and newest for HIP 5, 6 and 7
    const char *function;        // one in the file that the kernels lie beside
    const char *data, *variable; // as hwr_tensile_lacks takes them
} blas_library;

static const blas_library hipblaslt = {HWR_BY_SYSTEM("libhipblaslt.so.", NULL),
                                       HWR_BY_SYSTEM("libhipblaslt.so", "*hipblaslt.dll"),
                                       {{0, 0}, {0, 0}, {1, 1}},
                                       "hipblasLtCreate",
                                       "hipblaslt",
                                       "HIPBLASLT_TENSILE_LIBPATH"};
static const blas_library hipblas = {HWR_BY_SYSTEM("libhipblas.so.", NULL),
                                     HWR_BY_SYSTEM("libhipblas.so", "*hipblas.dll"),
                                     {{0, 1}, {2, 2}, {3, 3}},
                                     "rocblas_get_version_string",
                                     "rocblas",
                                     "ROCBLAS_TENSILE_LIBPATH"};

// NULL if it is not installed, or was built without the card; the second also sets `lacks_card`.
// A library of another release would bring a second HIP into the process.
static void *load(const blas_library *blas, const char *architecture, bool *lacks_card) {
    const unsigned *majors = blas->majors[hwr_hip_major < 6 ? 0 : hwr_hip_major == 6 ? 1 : 2];
    hwr_library_search search = {blas->numbered, majors[0], majors[1], blas->plain,
                                 *hwr_hip_folder ? hwr_hip_folder : NULL};
    if (hwr_hip_major > 7) {
        search.newest = HWR_ANY_LATER_MAJOR;
    }
    void *library = hwr_library_open(&search);
    char folder[HWR_PATH_MAX];
    if (library && hwr_library_folder(library, blas->function, folder) &&
        hwr_tensile_lacks(blas->data, blas->variable, folder, architecture)) {
        *lacks_card = true;
        return NULL;
    }
    return library;
}

// Where it has files for a card, it may still offer no algorithm.
static hwr_result open_hipblaslt(hwr_context *context, const char *architecture,
                                 hwr_matrix_library *library, bool *lacks_card) {
    hwr_result opened = hwr_blaslt_open(context, load(&hipblaslt, architecture, lacks_card),
                                        hwr_hip_is_of_family(architecture, "gfx94"));
    if (!context->blaslt) {
        return opened;
    }
    if (opened.ok && !hwr_blaslt_offers(context, HWR_DTYPE_FP32)) {
        hwr_blaslt_close(context);
        *lacks_card = true;
        return HWR_OK;
    }
    library->library = HWR_LIBRARY_HIPBLASLT;
    HWR_TRY(opened);
    hwr_hipblaslt_version(context, library->version);
    // Elsewhere a request for tf32 is quietly served in fp32.
    bool has_tf32 =
        hwr_hip_is_of_family(architecture, "gfx94") || hwr_hip_is_of_family(architecture, "gfx95");
    for (hwr_dtype dtype = HWR_DTYPE_NONE + 1; dtype < HWR_DTYPE_END; dtype++) {
        if ((dtype != HWR_DTYPE_TF32 || has_tf32) && hwr_blaslt_offers(context, dtype)) {
            library->dtypes |= HWR_BIT(dtype);
        }
    }
    return HWR_OK;
}

// NULL if there is none that can be used.
static void *load_hipblas(hwr_context *context, const char *architecture, bool *lacks_card) {
    // On some cards rocBLAS hands its work to hipBLASLt, whether or not that has the card.
    hwr_variable_set("ROCBLAS_USE_HIPBLASLT", "0");
    context->has_tried_hipblas = true;
    void *library = load(&hipblas, architecture, lacks_card);
    return hwr_hipblas_bind(library) ? library : NULL;
}

static hwr_result open_matrix_library(hwr_context *context, hwr_matrix_library *library) {
    char architecture[HWR_ARCHITECTURE_SIZE];
    bool lacks_card = false;
    HWR_TRY(hwr_hip_read_architecture(context->index, architecture));
    // ROCm 5's hipBLASLt has the name of ROCm 6's, but other enums.
    if (hwr_hip_major >= 6) {
        HWR_TRY(open_hipblaslt(context, architecture, library, &lacks_card));
    }
    if (context->blaslt) {
        return HWR_OK;
    }
    void *loaded = load_hipblas(context, architecture, &lacks_card);
    if (!loaded) {
        hwr_backend_notes |=
            HWR_BIT(lacks_card ? HWR_NOTE_LIBRARY_LACKS_CARD : HWR_NOTE_LIBRARY_MISSING);
        return HWR_OK;
    }
    library->library = HWR_LIBRARY_HIPBLAS;
    library->dtypes = HWR_HIPBLAS_DTYPES;
    hwr_hipblas_version(loaded, library->version);
    return hwr_hipblas_open(context);
}

// hipBLAS is one more algorithm, after hipBLASLt's. For fp64 on MI300X and fp32 on Radeons,
// hipBLASLt has only tiny kernels, at 8% of the peak (ROCm/rocm-libraries#10861).
static hwr_result list_algorithms(hwr_context *context, const hwr_product *product,
                                  hwr_algorithms *algorithms) {
    if (!context->blaslt) {
        return HWR_OK;
    }
    HWR_TRY(hwr_blaslt_list_algorithms(context, product, algorithms));
    if (!(HWR_HIPBLAS_DTYPES & HWR_BIT(product->dtype))) {
        return HWR_OK;
    }
    if (!context->has_tried_hipblas) {
        char architecture[HWR_ARCHITECTURE_SIZE];
        bool lacks_card = false;
        HWR_TRY(hwr_hip_read_architecture(context->index, architecture));
        if (load_hipblas(context, architecture, &lacks_card)) {
            // It is only a second candidate here, so the figures can do without it.
            (void)hwr_hipblas_open(context);
        }
    }
    if (context->hipblas) {
        algorithms->libraries[algorithms->count++] = HWR_LIBRARY_HIPBLAS;
    } else {
        algorithms->lacks_fast_ones =
            product->dtype == HWR_DTYPE_FP64 || product->dtype == HWR_DTYPE_FP32;
    }
    return HWR_OK;
}

static hwr_result multiply(hwr_context *context, const hwr_product *product) {
    hwr_algorithms of_blaslt = {0};
    if (context->blaslt) {
        HWR_TRY(hwr_blaslt_list_algorithms(context, product, &of_blaslt));
    }
    return product->algorithm < of_blaslt.count ? hwr_blaslt_multiply(context, product)
                                                : hwr_hipblas_multiply(context, product);
}

const hwr_matrix_part hwr_vendor_matrices = {
    .open = open_matrix_library, .multiply = multiply, .list_algorithms = list_algorithms};

void hwr_vendor_close_matrix_library(hwr_context *context) {
    hwr_blaslt_close(context);
    hwr_hipblas_close(context);
}
