#include "run/host_trouble.h"

#include "os/install.h"
#include "os/limits.h"

#include <errno.h>
#include <math.h>

#define GIB 0x1p30

// What a worker can need. A limit that is set above these explains nothing.
#define CPU_BYTES (1 * GIB) // also enough to load a GPU's runtime, and go no further
#define GPU_LIBRARY_BYTES (4 * GIB)
#define GPU_RESERVED_BYTES (1024 * GIB) // a runtime reserves addresses for all the memory there is
#define PYTORCH_BYTES (16 * GIB)        // the libraries of a CUDA build alone take several
#define STACK_BYTES 0x1p20
#define CPU_OPEN_FILES 16
#define GPU_OPEN_FILES 256
#define THREADS 16

hwr_host hwr_host_read(const char *root) {
    return (hwr_host){hwr_install_stamp(), hwr_limits_count_memory_kills(root)};
}

// No limit makes a number wrong, or a runtime say that its driver is too old.
static bool could_come_of_a_limit(const hwr_job_result *result) {
    switch (result->failure.cause) {
    case HWR_CAUSE_CRASHED:
    case HWR_CAUSE_TIMED_OUT:
    case HWR_CAUSE_OUT_OF_MEMORY:
    case HWR_CAUSE_INIT_FAILED:
    case HWR_CAUSE_UNKNOWN:
    case HWR_CAUSE_RUNTIME_MISSING: // a library that could not be mapped
    case HWR_CAUSE_DRIVER_MISSING:
    case HWR_CAUSE_FRAMEWORK_BROKEN:
        return true;
    case HWR_CAUSE_NO_DEVICE:
    case HWR_CAUSE_UNSUPPORTED_ARCHITECTURE:
        return result->facts.runtime.device_count == 0;
    default:
        return false;
    }
}

// A limit that leaves room to load a library does not explain why one is missing.
static bool needs_little(const hwr_job_result *result) {
    hwr_cause cause = result->failure.cause;
    return result->job.backend == HWR_BACKEND_CPU || cause == HWR_CAUSE_RUNTIME_MISSING ||
           cause == HWR_CAUSE_DRIVER_MISSING;
}

static bool is_pytorchs(const hwr_job_result *result) {
    return result->kind->schedule == HWR_SCHEDULE_THROUGH_PYTORCH;
}

static double address_space_needed(const hwr_job_result *result) {
    hwr_cause cause = result->failure.cause;
    if (!needs_little(result) &&
        (cause == HWR_CAUSE_OUT_OF_MEMORY || cause == HWR_CAUSE_INIT_FAILED)) {
        return GPU_RESERVED_BYTES;
    }
    if (is_pytorchs(result)) {
        return PYTORCH_BYTES;
    }
    return needs_little(result) ? CPU_BYTES : GPU_LIBRARY_BYTES;
}

static hwr_trouble find_tight_limit(const hwr_job_result *result) {
    hwr_process_limits limits = hwr_limits_read();
    if (limits.address_space_bytes < address_space_needed(result)) {
        return HWR_TROUBLE_ADDRESS_SPACE;
    }
    if (limits.data_bytes <
        (needs_little(result) && !is_pytorchs(result) ? CPU_BYTES : GPU_LIBRARY_BYTES)) {
        return HWR_TROUBLE_DATA_SIZE;
    }
    if (limits.stack_bytes < STACK_BYTES) {
        return HWR_TROUBLE_STACK_SIZE;
    }
    if (limits.open_files < (needs_little(result) ? CPU_OPEN_FILES : GPU_OPEN_FILES)) {
        return HWR_TROUBLE_OPEN_FILES;
    }
    return hwr_limits_try_threads(THREADS, 0, 0) < THREADS ? HWR_TROUBLE_PROCESSES
                                                           : HWR_TROUBLE_NONE;
}

static hwr_trouble explain_start_error(int error) {
    switch (error) {
    case EAGAIN:
        return HWR_TROUBLE_PROCESSES;
    case EMFILE:
        return HWR_TROUBLE_OPEN_FILES;
    case ENOMEM:
        return isfinite(hwr_limits_read().address_space_bytes) ? HWR_TROUBLE_ADDRESS_SPACE
                                                               : HWR_TROUBLE_MEMORY;
    default:
        return HWR_TROUBLE_CANNOT_START;
    }
}

static hwr_trouble explain_ending(const hwr_host *before, const hwr_job_result *result) {
    switch (result->ending) {
    case HWR_ENDING_OUT_OF_CPU_TIME:
        return HWR_TROUBLE_CPU_TIME;
    case HWR_ENDING_FILE_TOO_LARGE:
        return HWR_TROUBLE_FILE_SIZE;
    case HWR_ENDING_KILLED:
        if (hwr_limits_count_memory_kills(result->job.system_root) > before->memory_kills) {
            return HWR_TROUBLE_MEMORY;
        }
        return isfinite(hwr_limits_read().cpu_s) ? HWR_TROUBLE_CPU_TIME : HWR_TROUBLE_KILLED;
    default:
        return HWR_TROUBLE_NONE;
    }
}

hwr_trouble hwr_host_trouble_behind(const hwr_host *before, const hwr_job_result *result) {
    if (result->passed || (!result->failure.cause && result->ending != HWR_ENDING_KILLED)) {
        return HWR_TROUBLE_NONE;
    }
    if (hwr_install_stamp() != before->install_stamp &&
        !hwr_cause_is_wrong_result(result->failure.cause)) {
        return HWR_TROUBLE_REPLACED;
    }
    if (result->ending == HWR_ENDING_NOT_STARTED) {
        return explain_start_error(result->start_error);
    }
    if (result->failure.cause && !could_come_of_a_limit(result)) {
        return HWR_TROUBLE_NONE;
    }
    hwr_trouble trouble = explain_ending(before, result);
    return trouble ? trouble : find_tight_limit(result);
}
