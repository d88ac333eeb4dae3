#include "framework/python.h"

#include "framework/interpreter.h"
#include "os/install.h"
#include "selftest/dtypes.h"
#include "json/strict.h"

#include <string.h>

#define GREETING "hwreport's worker is ready\n"
#define MAX_LINE_BYTES 65536

static void announce(const hwr_step *step, void *context) {
    const hwr_python *python = context;
    hwr_step named = *step;
    named.operation = python->operation;
    python->observer.announce(&named, python->observer.context);
}

static void tell_failure(const hwr_result *failure, void *context) {
    const hwr_python *python = context;
    python->observer.failed(failure, python->observer.context);
}

bool hwr_python_fail(hwr_python *python, hwr_cause cause, const char *words) {
    hwr_device_end(&python->device, HWR_FAILURE(python->excuse ? python->excuse : cause, words));
    return false;
}

static bool wait_for_end(hwr_python *python) {
    bool has_succeeded = python->child.id && hwr_child_wait(&python->child);
    python->child.id = 0;
    return has_succeeded;
}

static bool fail_for_ending(hwr_python *python, hwr_cause cause) {
    wait_for_end(python);
    return hwr_python_fail(python, cause, "the interpreter ended early");
}

// A wrapper or a site's start-up code may print first.
static bool wait_for_greeting(hwr_python *python) {
    char line[256];
    fputs("\n", python->child.input);
    fflush(python->child.input);
    while (fgets(line, sizeof line, python->child.output)) {
        if (strcmp(line, GREETING) == 0) {
            return true;
        }
        fputs(line, stderr);
    }
    return fail_for_ending(python, HWR_CAUSE_FRAMEWORK_MISSING);
}

bool hwr_python_start(hwr_python *python, const char *named, hwr_observer observer) {
    *python = (hwr_python){.device = {.observer = {announce, tell_failure, python}},
                           .observer = observer,
                           .operation = HWR_OPERATION_START_PYTHON};
    hwr_device_begin(&python->device, python->operation);
    char interpreter[HWR_PATH_MAX], script[HWR_PATH_MAX];
    if (!hwr_interpreter_find(named, interpreter)) {
        return hwr_python_fail(python, HWR_CAUSE_FRAMEWORK_MISSING, "there is no such program");
    }
    fprintf(stderr, "worker: running %s\n", interpreter);
    // Some wrappers clear the environment, so -B says again that no bytecode is to be written.
    char *arguments[] = {interpreter, "-B", script, NULL};
    if (!hwr_install_path(HWR_INSTALL_PYTORCH_WORKER, script) ||
        !hwr_child_start(&python->child, arguments)) {
        python->child.id = 0;
        return hwr_python_fail(python, HWR_CAUSE_UNKNOWN, "no process could be started");
    }
    return wait_for_greeting(python);
}

size_t hwr_array_count(const hwr_array *array) {
    size_t count = 1;
    for (size_t i = 0; i < HWR_ARRAY_RANK && array->shape[i]; i++) {
        count *= array->shape[i];
    }
    return count;
}

static size_t count_arrays(const hwr_array *arrays) {
    size_t count = 0;
    while (count < HWR_CALL_ARRAYS && arrays[count].dtype) {
        count++;
    }
    return count;
}

// An error shows when the reply is read.
static void send_call(FILE *to, const hwr_call *call) {
    const hwr_array *end = call->inputs + count_arrays(call->inputs);
    fprintf(to, "{\"name\": \"%s\", \"settings\": {%s}, \"arrays\": [", call->name,
            call->settings ? call->settings : "");
    for (const hwr_array *array = call->inputs; array < end; array++) {
        fprintf(to, "%s{\"dtype\": \"%s\", \"shape\": [", array > call->inputs ? ", " : "",
                hwr_term_name(hwr_dtype_names, array->dtype));
        for (size_t i = 0; i < HWR_ARRAY_RANK && array->shape[i]; i++) {
            fprintf(to, "%s%u", i ? ", " : "", array->shape[i]);
        }
        fputs("]}", to);
    }
    fputs("]}\n", to);
    for (const hwr_array *array = call->inputs; array < end; array++) {
        fwrite(array->values, hwr_dtype_facts_of(array->dtype).bytes, hwr_array_count(array), to);
    }
    fflush(to);
}

// An empty line is a sign of progress.
static bool read_reply(hwr_python *python) {
    static char line[MAX_LINE_BYTES];
    do {
        if (!fgets(line, sizeof line, python->child.output)) {
            return fail_for_ending(python, HWR_CAUSE_CRASHED);
        }
    } while (*line == '\n' && hwr_device_begin(&python->device, python->operation));
    cJSON_Delete(python->reply);
    python->reply = hwr_json_parse(line, strlen(line), 1).root;
    const cJSON *error = hwr_json_member(python->reply, "error");
    if (error) {
        return hwr_python_fail(python, hwr_exception_cause(error, python->operation), NULL);
    }
    return hwr_json_member(python->reply, "facts") ||
           hwr_python_fail(python, HWR_CAUSE_CRASHED, "the reply is garbled");
}

static bool read_array(hwr_python *python, const cJSON *told, const hwr_array *array) {
    size_t count = hwr_array_count(array);
    if (!hwr_json_is(told, "dtype", hwr_term_name(hwr_dtype_names, array->dtype)) ||
        cJSON_GetNumberValue(hwr_json_member(told, "count")) != (double)count) {
        return hwr_python_fail(python, HWR_CAUSE_WRONG_RESULT, "it has another format or size");
    }
    if (!hwr_json_is(told, "place", python->place)) {
        return hwr_python_fail(python, HWR_CAUSE_UNSUPPORTED_FEATURE, "it is on another device");
    }
    return fread(array->values, hwr_dtype_facts_of(array->dtype).bytes, count,
                 python->child.output) == count ||
           fail_for_ending(python, HWR_CAUSE_CRASHED);
}

const cJSON *hwr_python_call(hwr_python *python, hwr_call call) {
    python->operation = call.operation;
    if (!hwr_device_begin(&python->device, call.operation)) {
        return NULL;
    }
    send_call(python->child.input, &call);
    bool is_read = read_reply(python);
    const cJSON *arrays = hwr_json_member(python->reply, "arrays");
    for (size_t i = 0; is_read && i < count_arrays(call.outputs); i++) {
        is_read = read_array(python, cJSON_GetArrayItem(arrays, (int)i), &call.outputs[i]);
    }
    return is_read ? hwr_json_member(python->reply, "facts") : NULL;
}

bool hwr_python_stop(hwr_python *python) {
    cJSON_Delete(python->reply);
    python->reply = NULL;
    python->operation = HWR_OPERATION_CLOSE_DEVICE;
    return hwr_device_close(&python->device) &&
           (wait_for_end(python) || hwr_python_fail(python, HWR_CAUSE_CRASHED, "as it ended"));
}
