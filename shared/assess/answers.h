// The one rule for whether a pass answers a failure. Issues and fleets both use it.
#pragma once

#include "assess/assessment.h"

// What one report says of one device.
typedef struct {
    const hwr_assessment *assessment;
    const hwr_device_record *device;
} hwr_account;

// In the order in which they are tried, so that of two the later is nearer to an answer. Only a
// caller can know of another author, or of a copy.
typedef enum {
    HWR_MISMATCH_AUTHOR = 1,
    HWR_MISMATCH_SCHEMA,
    HWR_MISMATCH_DEVICE,
    HWR_MISMATCH_COPY,
    HWR_MISMATCH_OLDER,
    HWR_MISMATCH_MACHINE,
    HWR_MISMATCH_GPU_COUNT,
    HWR_MISMATCH_STAGE,
    HWR_MISMATCH_READING,
    HWR_MISMATCH_FRAMEWORK,
    HWR_MISMATCH_DTYPE,
    HWR_MISMATCH_LIBRARY,
    HWR_MISMATCH_NONE,
} hwr_mismatch;

// Each follows "it".
extern hwr_names hwr_mismatch_words;

// The device was selected, and its verdict is `ok` or `warning`.
bool hwr_account_is_pass(hwr_account account);

// Why `pass` does not answer one problem of `failure`: one of its device, or of no one device. A
// pass must be no older than the failure.
hwr_mismatch hwr_answer_problem(hwr_account pass, hwr_account failure, const hwr_problem *problem);

// The same for all such problems that make it `faulty` or `unusable`, or had it passed over.
hwr_mismatch hwr_answer_failure(hwr_account pass, hwr_account failure);

// By their systems, processors or GPUs.
bool hwr_accounts_show_two_machines(hwr_account one, hwr_account other);
