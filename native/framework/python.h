// A conversation with pytorch_worker.py, whose own comment describes the messages.
#pragma once

#include "device/device.h"
#include "os/child.h"

#include <cJSON.h>

#define HWR_ARRAY_RANK 4

// Dense and row-major, in the host's memory.
typedef struct {
    hwr_dtype dtype;
    uint32_t shape[HWR_ARRAY_RANK]; // a zero ends it early
    void *values;
} hwr_array;

size_t hwr_array_count(const hwr_array *array);

#define HWR_CALL_ARRAYS 3

typedef struct {
    hwr_operation operation;
    const char *name;     // of the function to call
    const char *settings; // the members of a JSON object; may be NULL
    hwr_array inputs[HWR_CALL_ARRAYS], outputs[HWR_CALL_ARRAYS]; // up to the first with no dtype
} hwr_call;

typedef struct {
    // It names each step by what PyTorch was last asked to do, so a failed comparison does too.
    hwr_device device;
    hwr_observer observer;
    hwr_operation operation;
    hwr_cause excuse; // if set, facts show that it is what a failure now comes of
    char place[24];   // where results must be, as PyTorch names it
    hwr_child child;
    cJSON *reply;
} hwr_python;

// `named` is as for hwr_interpreter_find. A failure goes to the observer, here and below.
bool hwr_python_start(hwr_python *python, const char *named, hwr_observer observer);

// Fills the outputs. Returns the facts of the reply, which last until the next call; NULL on
// failure.
const cJSON *hwr_python_call(hwr_python *python, hwr_call call);

// Returns false.
bool hwr_python_fail(hwr_python *python, hwr_cause cause, const char *words);

// `error` is the member of that name in a reply.
hwr_cause hwr_exception_cause(const cJSON *error, hwr_operation operation);

// Whether all has gone well, to the end.
bool hwr_python_stop(hwr_python *python);
