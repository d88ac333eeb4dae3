// What the back-end tests share. Each takes MODULE_FOLDER and DEVICE, and runs in one process.
#pragma once

#include "run/job_result.h"

typedef struct {
    const hwr_backend *backend;
    const hwr_test_kind *kind; // the self-test, at first
    hwr_job job;
} harness;

// Exits if the arguments are wrong or the module does not load.
harness harness_open(int argc, char **argv);

// Runs the job on `backend`, which may wrap the harness's own. `outcome` is filled in as it goes.
void harness_run(const harness *h, const hwr_backend *backend, hwr_job_result *outcome);

// Whether the outcome makes a valid report with this result.
bool harness_reports(const hwr_job_result *outcome, const char *result);
