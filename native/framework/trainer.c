// The self-test's model, trained by PyTorch's own autograd and AdamW.
#include "framework/checks.h"
#include "selftest/training.h"
#include "json/strict.h"

#define PARAMETERS(values) {HWR_DTYPE_FP32, {HWR_PARAMETERS}, values}

typedef struct {
    hwr_python *python;
    hwr_dtype autocast; // NONE for plain fp32
} trainer;

static hwr_operation named(const trainer *t, hwr_operation plain) {
    return t->autocast ? HWR_OPERATION_AUTOCAST_STEP : plain;
}

static void put_settings(hwr_text *settings, const trainer *t, const hwr_batch *batch) {
    const hwr_optimizer *adamw = &hwr_model_optimizer;
    hwr_text_format(settings, "\"autocast\": \"%s\", \"heads\": %d, \"sequences\": %d, ",
                    t->autocast ? hwr_term_name(hwr_dtype_names, t->autocast) : "", HWR_HEADS,
                    HWR_SEQUENCES);
    hwr_text_format(settings, "\"adamw\": [%.17g, %.17g, %.17g, %.17g, %.17g], \"shapes\": {",
                    adamw->learning_rate, adamw->beta1, adamw->beta2, adamw->epsilon,
                    adamw->weight_decay);
    for (size_t i = 0; i < HWR_TENSOR_COUNT; i++) {
        hwr_text_format(settings, "%s\"%s\": [%u, %u]", i ? ", " : "", hwr_tensors[i].name,
                        hwr_tensors[i].rows, hwr_tensors[i].columns);
    }
    hwr_text_put(settings, "}, \"pairs\": [");
    for (size_t i = 0; i < HWR_TOKENS; i++) {
        hwr_text_format(settings, "%s[%u, %u]", i ? ", " : "", batch->tokens[i], batch->targets[i]);
    }
    hwr_text_put(settings, "]");
}

static bool start(void *context, const float *weights, const hwr_batch *batch) {
    const trainer *t = context;
    hwr_text settings = {0};
    put_settings(&settings, t, batch);
    hwr_call call = {named(t, HWR_OPERATION_TRAINING_STEP), "start_training", settings.data,
                     .inputs = {PARAMETERS((void *)weights)}};
    bool is_started = settings.failed
                          ? hwr_python_fail(t->python, HWR_CAUSE_OUT_OF_MEMORY, "on the host")
                          : hwr_python_call(t->python, call) != NULL;
    hwr_text_free(&settings);
    return is_started;
}

static bool forward_backward(void *context, hwr_training_state *state) {
    const trainer *t = context;
    return hwr_python_call(t->python,
                           (hwr_call){named(t, HWR_OPERATION_TRAINING_STEP), "forward_backward",
                                      .outputs = {{HWR_DTYPE_FP32, {1}, &state->loss},
                                                  PARAMETERS(state->gradients),
                                                  PARAMETERS(state->weights)}});
}

static bool update(void *context, unsigned step, hwr_training_state *state) {
    (void)step; // the optimizer counts them
    const trainer *t = context;
    return hwr_python_call(
        t->python, (hwr_call){named(t, HWR_OPERATION_OPTIMIZER_STEP), "update",
                              .outputs = {PARAMETERS(state->weights), PARAMETERS(state->means),
                                          PARAMETERS(state->variances)}});
}

static bool read_weights(void *context, float *weights) {
    const trainer *t = context;
    return hwr_python_call(t->python, (hwr_call){HWR_OPERATION_COPY_TO_HOST, "read_weights",
                                                 .outputs = {PARAMETERS(weights)}});
}

static hwr_trainer calls_of(trainer *t) {
    return (hwr_trainer){t, start, forward_backward, update, read_weights};
}

uint32_t hwr_pytorch_check_training(hwr_python *python) {
    trainer plain = {python};
    hwr_trainer calls = calls_of(&plain);
    python->device.step.dtype = HWR_DTYPE_FP32;
    return hwr_training_check_with(&python->device, &calls);
}

bool hwr_pytorch_check_autocast(hwr_python *python, const hwr_torch_device *device) {
    hwr_dtype dtype = python->device.step.dtype;
    char settings[32];
    snprintf(settings, sizeof settings, "\"dtype\": \"%s\"", hwr_term_name(hwr_dtype_names, dtype));
    const cJSON *told =
        hwr_python_call(python, (hwr_call){HWR_OPERATION_AUTOCAST_STEP, "try_autocast", settings});
    if (!hwr_json_is(told, "dtype", hwr_term_name(hwr_dtype_names, dtype))) {
        return false;
    }
    trainer mixed = {python, dtype};
    hwr_trainer calls = calls_of(&mixed);
    double error, tolerance = hwr_autocast_tolerance(device, dtype);
    bool is_right = hwr_training_check_step(&python->device, &calls, tolerance, &error);
    hwr_tolerance_tell("autocast_step", dtype, error, tolerance);
    return is_right;
}
