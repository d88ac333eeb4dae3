// The pretend GPU's matrix products, by OpenBLAS in fp64, with the quirks and faults of real cards.
#include "selftest/dtypes.h"
#include "standins/engine.h"
#include "standins/gfx11.h"
#include "standins/kept.h"
#include "standins/system.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define TILE_SIDE 256
#define KEPT_SIDE 1024  // that of the self-test's large cases
#define ROWS_ON_GFX11 4 // its adder is slow to model, so the other rows have ideal arithmetic

typedef struct {
    hwr_product product;
    standin_manner manner;
} product_work;

// The last product that was really computed. It stands until one of its inputs is written.
static struct {
    product_work work;
    char *output;
    bool is_current;
    size_t bytes;
    const void *stored_in; // the last output that was given it unspoiled
    bool was_checked;      // there
    void *unstored[32];    // outputs that stand for it
    size_t unstored_count;
} computed;

static long products_made;

bool standin_is_hot(void) {
    return products_made >= standin_number("HOT_AFTER", LONG_MAX);
}

void standin_store_products(void) {
    while (computed.unstored_count) {
        memcpy(standin_resolve(computed.unstored[--computed.unstored_count], computed.bytes),
               computed.output, computed.bytes);
    }
}

bool standin_spares_check(const void *output) {
    for (size_t i = 0; i < computed.unstored_count; i++) {
        if (computed.unstored[i] == output) {
            computed.unstored[i] = computed.unstored[--computed.unstored_count];
            return true;
        }
    }
    computed.was_checked |= output == computed.stored_in;
    return false;
}

int standin_multiprocessors(void) {
    return (int)standin_number("MULTIPROCESSORS", 8);
}

static bool is_within(const void *address, const void *matrix, size_t bytes) {
    return (uintptr_t)address - (uintptr_t)matrix < bytes;
}

void standin_note_write(const void *to) {
    const hwr_product *p = &computed.work.product;
    size_t row_bytes = (size_t)p->depth * hwr_dtype_facts_of(p->dtype).bytes;
    if (is_within(to, p->a, p->rows * row_bytes) || is_within(to, p->b, p->columns * row_bytes)) {
        computed.is_current = false;
    }
}

static bool is_wrong(const product_work *work, const char *how) {
    const char *dtype = hwr_term_name(hwr_dtype_names, work->product.dtype);
    const char *wrong = standin_text("WRONG", "");
    return strncmp(wrong, dtype, strlen(dtype)) == 0 && strstr(wrong, how) &&
           (work->manner.is_by_library || !strstr(wrong, "in_library"));
}

// Flips the lowest bit of the first output in each tile that the last multiprocessor is dealt.
static void spoil_last_multiprocessor(const hwr_product *p, char *output, size_t element_bytes) {
    size_t across = (p->columns + TILE_SIDE - 1) / TILE_SIDE;
    size_t tiles = across * ((p->rows + TILE_SIDE - 1) / TILE_SIDE);
    size_t count = (size_t)standin_multiprocessors();
    for (size_t tile = count - 1; tile < tiles; tile += count) {
        output[(tile / across * p->columns + tile % across) * TILE_SIDE * element_bytes] ^= 1;
    }
}

static void spoil(const product_work *work, char *output, size_t bytes) {
    static unsigned large_products;
    const hwr_product *p = &work->product;
    size_t element_bytes = bytes / p->rows / p->columns;
    bool is_large = p->rows >= 512;
    large_products += is_large && is_wrong(work, "rare");
    if (is_wrong(work, "zeros") || is_wrong(work, "nan")) {
        memset(output, is_wrong(work, "nan") ? 0xFF : 0, bytes);
    }
    if (is_wrong(work, "timed") && p->rows == 512) { // a size that the self-test does not have
        output[bytes - 1] ^= 0x20;                   // the top of one element's exponent
    }
    if (is_wrong(work, "once") && products_made == standin_number("ONCE_AT", 0)) {
        output[bytes / 3 / element_bytes * element_bytes + element_bytes - 1] ^= 0x20;
    }
    // As from a sum in another order. The self-test's sums are exact in any.
    for (size_t at = 0; is_wrong(work, "jitter") && p->rows == 512 && at < bytes;
         at += bytes / 4096) {
        output[at] = (char)(output[at] ^ (products_made & 1));
    }
    if (is_large && (is_wrong(work, "large") || (is_wrong(work, "rare") && large_products == 4))) {
        output[bytes / 2] ^= 1; // the lowest bit of one element
    }
    if (is_wrong(work, "stuck")) {
        bool is_high = is_wrong(work, "stuck_high");
        for (size_t at = 0; at < bytes; at += element_bytes) {
            output[at] = (char)(is_high ? output[at] | 1 : output[at] & ~1);
        }
    }
    if (is_wrong(work, "last_multiprocessor")) {
        spoil_last_multiprocessor(p, output, element_bytes);
    }
}

static void *allocate(size_t bytes) {
    void *memory = malloc(bytes);
    standin_require(memory, "the test machine has memory");
    return memory;
}

typedef struct {
    double *values;
    size_t rows; // a benchmark's matrix repeats these, and the rest are not worked on
} operand;

static size_t period_of(const char *matrix, size_t rows, size_t row_bytes) {
    for (size_t period = 1; rows >= 512 && period < 256; period++) {
        if (memcmp(matrix, matrix + period * row_bytes, (rows - period) * row_bytes) == 0) {
            return period;
        }
    }
    return rows;
}

// How many bits of an input are used, or 0 for all.
static int bits_used(const product_work *work) {
    return work->manner.cuts_inputs_to_tf32 ? 11
           : is_wrong(work, "precision")
               ? (int)hwr_dtype_facts_of(work->product.dtype).precision - 1
               : 0;
}

static operand decode(const product_work *work, const void *address, size_t rows) {
    const hwr_product *p = &work->product;
    hwr_dtype_facts facts = hwr_dtype_facts_of(p->dtype);
    const char *matrix = standin_resolve(address, rows * p->depth * facts.bytes);
    operand decoded = {.rows = period_of(matrix, rows, (size_t)p->depth * facts.bytes)};
    size_t count = decoded.rows * p->depth;
    decoded.values = allocate(count * sizeof(double));
    hwr_dtype_decode(p->dtype, matrix, count, decoded.values);
    int bits = bits_used(work);
    for (size_t i = 0; bits && i < count; i++) {
        int exponent;
        double fraction = frexp(decoded.values[i], &exponent);
        decoded.values[i] = ldexp(trunc(ldexp(fraction, bits)), exponent - bits);
    }
    return decoded;
}

// How many products gfx11's adder takes at a time, or 0 if it is not used. WMMA serves a library's
// fp16 and bf16, and v_dot2 hwreport's own bf16.
static unsigned gfx11_width(const product_work *work) {
    hwr_dtype dtype = work->product.dtype;
    bool is_used =
        strncmp(standin_text("ARCHITECTURE", ""), "gfx11", strlen("gfx11")) == 0 &&
        (dtype == HWR_DTYPE_BF16 || (dtype == HWR_DTYPE_FP16 && work->manner.is_by_library));
    return !is_used ? 0 : work->manner.is_by_library ? 2 : 1;
}

static void compute(const product_work *work, hwr_dtype output_dtype, char *output) {
    const hwr_product *p = &work->product;
    size_t element_bytes = hwr_dtype_facts_of(output_dtype).bytes;
    size_t row_bytes = p->columns * element_bytes;
    operand a = decode(work, p->a, p->rows), b = decode(work, p->b, p->columns);
    double *c = allocate(a.rows * b.rows * sizeof *c);
    standin_dgemm(a.rows, b.rows, p->depth, work->manner.alpha, a.values, b.values, c);
    size_t modelled_rows = !gfx11_width(work) ? 0 : a.rows < ROWS_ON_GFX11 ? a.rows : ROWS_ON_GFX11;
    for (size_t i = 0; i < modelled_rows * b.rows; i++) {
        c[i] = gfx11_sum(a.values + i / b.rows * p->depth, b.values + i % b.rows * p->depth,
                         p->depth, gfx11_width(work));
    }
    for (size_t i = 0; element_bytes < 4 && i < a.rows * b.rows; i++) {
        c[i] = hwr_dtype_round(output_dtype, c[i]);
    }
    for (size_t row = 0; row < a.rows; row++) {
        for (size_t done = 0; done < p->columns; done += b.rows) {
            size_t count = p->columns - done < b.rows ? p->columns - done : b.rows;
            hwr_dtype_encode(output_dtype, c + row * b.rows, count,
                             output + row * row_bytes + done * element_bytes);
        }
    }
    for (size_t row = a.rows; row < p->rows; row++) {
        memcpy(output + row * row_bytes, output + row % a.rows * row_bytes, row_bytes);
    }
    free(a.values);
    free(b.values);
    free(c);
}

static void recall_or_compute(const product_work *work, hwr_dtype output_dtype, char *output,
                              size_t bytes) {
    const hwr_product *p = &work->product;
    if (p->rows != KEPT_SIDE || p->columns != KEPT_SIDE || p->depth != KEPT_SIDE) {
        compute(work, output_dtype, output);
        return;
    }
    // With the inputs, these are all that compute() reads.
    const double settings[] = {p->dtype, work->manner.alpha, bits_used(work), gfx11_width(work)};
    size_t input_bytes = (size_t)KEPT_SIDE * KEPT_SIDE * hwr_dtype_facts_of(p->dtype).bytes;
    uint64_t key = kept_key(0, settings, sizeof settings);
    key = kept_key(key, standin_resolve(p->a, input_bytes), input_bytes);
    key = kept_key(key, standin_resolve(p->b, input_bytes), input_bytes);
    if (!kept_read(key, output, bytes)) {
        compute(work, output_dtype, output);
        kept_write(key, output, bytes);
    }
}

static bool is_computed(const product_work *work) {
    const hwr_product *p = &work->product, *last = &computed.work.product;
    return computed.is_current && computed.work.manner.alpha == work->manner.alpha &&
           last->dtype == p->dtype && last->a == p->a && last->b == p->b && last->rows == p->rows &&
           last->columns == p->columns && last->depth == p->depth;
}

static void run_product(const void *queued) {
    const product_work *work = queued;
    const hwr_product *p = &work->product;
    products_made++;
    double tiredness = standin_number("TIRES", 0) ? fmax(1, log2((double)products_made)) : 1;
    standin_spend(work->manner.slowness * tiredness * 2e-9 * p->rows * p->columns * p->depth /
                  (double)standin_number("GFLOPS", 4));

    hwr_dtype output_dtype = hwr_dtype_facts_of(p->dtype).output;
    size_t bytes = (size_t)p->rows * p->columns * hwr_dtype_facts_of(output_dtype).bytes;
    if (!is_computed(work)) {
        standin_store_products();
        free(computed.output);
        computed.work = *work;
        computed.output = allocate(bytes);
        computed.bytes = bytes;
        computed.is_current = true;
        computed.stored_in = NULL;
        computed.was_checked = false;
        recall_or_compute(work, output_dtype, computed.output, bytes);
    }
    bool may_be_wrong = is_wrong(work, ":");
    if (computed.was_checked && !may_be_wrong &&
        computed.unstored_count < HWR_COUNT_OF(computed.unstored)) {
        computed.unstored[computed.unstored_count++] = p->c;
    } else if (!is_wrong(work, "skip") || products_made != standin_number("ONCE_AT", 0)) {
        spoil(work, memcpy(standin_resolve(p->c, bytes), computed.output, bytes), bytes);
        computed.stored_in = may_be_wrong ? NULL : p->c;
    }
}

void standin_multiply(const hwr_product *product, standin_manner manner) {
    standin_enqueue(run_product, &(product_work){*product, manner}, sizeof(product_work));
}
