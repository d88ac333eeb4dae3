// Tells a failure that the host may have caused from one that is the device's. A report of the
// first would accuse a device that may be sound.
#pragma once

#include "run/job_result.h"

typedef enum {
    HWR_TROUBLE_NONE,
    HWR_TROUBLE_REPLACED, // hwreport's own files changed in mid-run
    HWR_TROUBLE_ADDRESS_SPACE,
    HWR_TROUBLE_DATA_SIZE,
    HWR_TROUBLE_STACK_SIZE,
    HWR_TROUBLE_OPEN_FILES,
    HWR_TROUBLE_PROCESSES,
    HWR_TROUBLE_CPU_TIME,
    HWR_TROUBLE_FILE_SIZE,
    HWR_TROUBLE_MEMORY,
    HWR_TROUBLE_KILLED,       // from outside, and by no limit
    HWR_TROUBLE_CANNOT_START, // for the reason in the result's `start_error`
    HWR_TROUBLE_END,
} hwr_trouble;

// How things stood before the first worker.
typedef struct {
    uint64_t install_stamp;
    double memory_kills;
} hwr_host;

hwr_host hwr_host_read(const char *root);

// Ask once the result's worker, and any beside it, have ended.
hwr_trouble hwr_host_trouble_behind(const hwr_host *before, const hwr_job_result *result);
