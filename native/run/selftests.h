// Runs self-tests, each in a worker of its own, so that a bad card cannot spoil a good one.
#pragma once

#include "run/run.h"

// The self-tests of one back end.
typedef struct {
    hwr_backend_id backend;
    hwr_tested_list tested; // at least 1: a back end that lists no device has one that says why
    unsigned device_count;
    hwr_cards cards;  // as they stood afterwards
    bool has_no_card; // it lists none, and the system shows none either
} hwr_selftests;

// Each of these is given `tests` with their back ends set.
void hwr_selftests_run_one(hwr_run *run, hwr_selftests *tests, unsigned index);

// Tests every device of each back end, at the same time.
void hwr_selftests_run_all(hwr_run *run, hwr_selftests *tests, size_t backend_count);
