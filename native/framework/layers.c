// The layers that real training leans on, forward and backward.
#include "framework/checks.h"
#include "framework/layer_reference.h"
#include "selftest/compare.h"
#include "selftest/dtypes.h"
#include "selftest/random.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define OUTPUT HWR_CALL_ARRAYS // its place after the inputs

typedef struct {
    hwr_operation forward, backward;
    hwr_layer_reference *reference;
    size_t input_count;
    uint32_t shapes[OUTPUT + 1][HWR_ARRAY_RANK];
    double second_deviation; // of the second input's values; the others have 1
} layer;

// A GPU's sizes are multiples of 8 or 64, so that tensor cores and the fused kernels take them. The
// filters are scaled to keep outputs near 1.
// clang-format off
#define CONVOLUTION(channels, side) \
    {HWR_OPERATION_CONVOLUTION, HWR_OPERATION_CONVOLUTION_BACKWARD, hwr_reference_convolution, 2, \
     {{2, channels, side, side}, {channels, channels, 3, 3}, [OUTPUT] = {2, channels, side, side}}, \
     1.0 / 16}
#define ATTENTION(...) \
    {HWR_OPERATION_ATTENTION, HWR_OPERATION_ATTENTION_BACKWARD, hwr_reference_attention, 3, \
     {{__VA_ARGS__}, {__VA_ARGS__}, {__VA_ARGS__}, {__VA_ARGS__}}, 1}
// clang-format on

static const layer gpu_layers[] = {CONVOLUTION(64, 24),
                                   ATTENTION(2, 2, HWR_MAX_ATTENTION_LENGTH, 64)};
static const layer cpu_layers[] = {CONVOLUTION(16, 12), ATTENTION(2, 2, 48, 32)};

typedef struct {
    hwr_python *python;
    const hwr_torch_device *device;
    const layer *layer;
    uint64_t random;
    hwr_layer_tensor tensors[OUTPUT + 1];
    hwr_array arrays[OUTPUT + 1]; // what is sent, and then what comes back
    float *actual;
    double *decoded;
} layer_check;

static void fill(layer_check *check, double *values, size_t place, double deviation) {
    const hwr_array *array = &check->arrays[place];
    size_t count = hwr_array_count(array);
    for (size_t i = 0; i < count; i++) {
        double uniform = (double)(hwr_random_next(&check->random) >> 11) * 0x1p-52 - 1;
        values[i] = hwr_dtype_round(array->dtype, sqrt(3) * deviation * uniform);
    }
    hwr_dtype_encode(array->dtype, values, count, array->values);
}

static bool compare(const layer_check *check, size_t place, const double *expected) {
    const hwr_array *array = &check->arrays[place];
    size_t count = hwr_array_count(array);
    hwr_dtype_decode(array->dtype, array->values, count, check->decoded);
    for (size_t i = 0; i < count; i++) {
        check->actual[i] = (float)check->decoded[i];
    }
    if (!hwr_values_are_finite(check->actual, count)) {
        return hwr_python_fail(check->python, HWR_CAUSE_NON_FINITE, "a NaN or an infinity");
    }
    double error = hwr_tensor_error(check->actual, expected, count);
    double tolerance = hwr_layer_tolerance(check->device, array->dtype, place != OUTPUT);
    hwr_tolerance_tell(hwr_term_name(hwr_operation_names, check->python->operation), array->dtype,
                       error, tolerance);
    return error <= tolerance ||
           hwr_python_fail(check->python, HWR_CAUSE_WRONG_RESULT, "it differs from the reference");
}

static void run(layer_check *check) {
    const layer *l = check->layer;
    const hwr_layer_tensor *output = &check->tensors[OUTPUT];
    hwr_call forward = {l->forward, hwr_term_name(hwr_operation_names, l->forward),
                        .outputs = {check->arrays[OUTPUT]}};
    hwr_call backward = {l->backward, "backward", .inputs = {check->arrays[OUTPUT]}};
    for (size_t i = 0; i < l->input_count; i++) {
        fill(check, check->tensors[i].values, i, i == 1 ? l->second_deviation : 1);
        forward.inputs[i] = backward.outputs[i] = check->arrays[i];
    }
    fill(check, output->gradients, OUTPUT, 1);
    l->reference(check->tensors, output);
    if (!hwr_python_call(check->python, forward) || !compare(check, OUTPUT, output->values)) {
        return;
    }
    const hwr_array *sent = &check->arrays[OUTPUT];
    hwr_dtype_encode(sent->dtype, output->gradients, hwr_array_count(sent), sent->values);
    bool is_right = hwr_python_call(check->python, backward);
    for (size_t i = 0; is_right && i < l->input_count; i++) {
        is_right = compare(check, i, check->tensors[i].gradients);
    }
}

static void check_layer(hwr_python *python, const hwr_torch_device *device, const layer *l) {
    layer_check check = {python, device, l, .random = l->forward};
    size_t room = 0;
    for (size_t i = 0; i <= OUTPUT; i++) {
        check.arrays[i].dtype = python->device.step.dtype;
        memcpy(check.arrays[i].shape, l->shapes[i], sizeof l->shapes[i]);
        size_t count = hwr_array_count(&check.arrays[i]);
        room = count > room ? count : room;
    }
    // Three for each tensor, and two to decode in.
    double *memory = calloc((3 * (OUTPUT + 1) + 2) * room, sizeof *memory), *next = memory;
    if (!memory) {
        hwr_python_fail(python, HWR_CAUSE_OUT_OF_MEMORY, "on the host");
        return;
    }
    for (size_t i = 0; i <= OUTPUT; i++, next += 3 * room) {
        check.tensors[i] = (hwr_layer_tensor){l->shapes[i], next, next + room};
        check.arrays[i].values = next + 2 * room;
    }
    check.decoded = next;
    check.actual = (float *)(void *)(next + room);
    run(&check);
    free(memory);
}

void hwr_pytorch_check_layers(hwr_python *python, const hwr_torch_device *device) {
    const layer *layers = device->backend == HWR_BACKEND_CPU ? cpu_layers : gpu_layers;
    for (size_t i = 0; i < HWR_COUNT_OF(gpu_layers) && !python->device.has_failed; i++) {
        check_layer(python, device, &layers[i]);
    }
}
