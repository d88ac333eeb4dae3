// The memory test, as a job of its own and at the end of a soak. Its findings are
// hwr_memtest_state.
#pragma once

#include "memtest/memtest.h"
#include "worker/test_kind.h"

extern const hwr_test_kind hwr_memory_test;

// On a device that is open. It tells its state at the start of the findings.
void hwr_memory_test_run(hwr_worker *worker);

// Such as "23 GiB at 830 GB/s", and then the temperature and the errors.
double hwr_memory_test_put_progress(hwr_text *row, const hwr_memtest_state *state, bool is_hot);
void hwr_progress_put_state(hwr_text *row, double temperature_c, uint64_t errors);

void hwr_memory_test_draft(hwr_node report, hwr_tested_list *devices, const hwr_thresholds *unused);
void hwr_draft_new_ecc_errors(hwr_node node, hwr_ecc_errors errors);
