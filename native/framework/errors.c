// What an exception from PyTorch means. Facts about the build and the card are weighed apart.
#include "framework/python.h"

#include "json/strict.h"

#include <string.h>

// The first that is found counts.
static const struct {
    const char *words;
    hwr_cause cause;
} phrases[] = {
    {"driver on your system is too old", HWR_CAUSE_DRIVER_TOO_OLD},
    {"driver version is insufficient", HWR_CAUSE_DRIVER_TOO_OLD},
    {"compiled with an unsupported toolchain", HWR_CAUSE_DRIVER_TOO_OLD}, // its PTX is too new
    {"Found no NVIDIA driver", HWR_CAUSE_DRIVER_MISSING},
    {"no kernel image is available", HWR_CAUSE_UNSUPPORTED_ARCHITECTURE},
    {"invalid device function", HWR_CAUSE_UNSUPPORTED_ARCHITECTURE},
    {"device kernel image is invalid", HWR_CAUSE_UNSUPPORTED_ARCHITECTURE},
    {"hipErrorNoBinaryForGpu", HWR_CAUSE_UNSUPPORTED_ARCHITECTURE},
    {"busy or unavailable", HWR_CAUSE_DEVICE_BUSY},
    {"MemoryError", HWR_CAUSE_OUT_OF_MEMORY},
    {"out of memory", HWR_CAUSE_OUT_OF_MEMORY},
    {"can't allocate memory", HWR_CAUSE_OUT_OF_MEMORY},
    {"_ALLOC_FAILED", HWR_CAUSE_OUT_OF_MEMORY},
    {"OUT_OF_DEVICE_MEMORY", HWR_CAUSE_OUT_OF_MEMORY},
    {"illegal memory access", HWR_CAUSE_DEVICE_LOST},
    {"unspecified launch failure", HWR_CAUSE_DEVICE_LOST},
    {"uncorrectable ECC error", HWR_CAUSE_DEVICE_LOST},
    {"DEVICE_LOST", HWR_CAUSE_DEVICE_LOST},
    {"NotImplementedError", HWR_CAUSE_UNSUPPORTED_FEATURE},
    {"not implemented for", HWR_CAUSE_UNSUPPORTED_FEATURE},
    {"back to run on the CPU", HWR_CAUSE_UNSUPPORTED_FEATURE},
    {"fallback from XPU to CPU", HWR_CAUSE_UNSUPPORTED_FEATURE},
};

hwr_cause hwr_exception_cause(const cJSON *error, hwr_operation operation) {
    if (operation == HWR_OPERATION_LOAD_FRAMEWORK) {
        return hwr_json_is(error, "missing_module", "torch") ? HWR_CAUSE_FRAMEWORK_MISSING
                                                             : HWR_CAUSE_FRAMEWORK_BROKEN;
    }
    const char *words = hwr_json_string(error, "words");
    for (size_t i = 0; words && i < HWR_COUNT_OF(phrases); i++) {
        if (strstr(words, phrases[i].words)) {
            return phrases[i].cause;
        }
    }
    return operation == HWR_OPERATION_COUNT_DEVICES ? HWR_CAUSE_NO_DEVICE
                                                    : HWR_CAUSE_FRAMEWORK_BROKEN;
}
