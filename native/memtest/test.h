// The memory test, as a job of its own and at the end of a soak.
#pragma once

#include "worker/test_kind.h"

// Its findings.
typedef struct {
    uint64_t tested_bytes;  // 0 until all of them have been written and checked
    uint64_t whole_bytes;   // 0 if unknown
    double in_use_share;    // with what was refused; NaN too if the limit was reached
    bool is_mostly_refused; // of what was wanted, as where the memory is the host's
    uint64_t errors;        // reads that gave a wrong word
    uint32_t failed_bits;
    uint32_t rounds;
    double gb_per_s; // reads plus writes; 0 if unknown
    double seconds_left;
    double temperature_c;
    hwr_ecc_errors ecc;
} hwr_memtest_state;

extern const hwr_test_kind hwr_memory_test;

// On a device that is open. It tells its state at the start of the findings.
void hwr_memory_test_run(hwr_worker *worker);

// Tests `bytes`, or as much of that as the device gives and the job allows. It tells `state` after
// each round. Wrong words fail the device with `memory_errors`. With no memory, nothing is told.
void hwr_memtest_run(hwr_worker *worker, uint64_t bytes, hwr_memtest_state state);

// Such as "23 GiB at 830 GB/s", and then the temperature and the errors.
double hwr_memory_test_put_progress(hwr_text *row, const hwr_memtest_state *state, bool is_hot);
void hwr_progress_put_state(hwr_text *row, double temperature_c, uint64_t errors);

void hwr_memory_test_draft(hwr_node report, hwr_tested_list *devices, const hwr_thresholds *unused);
void hwr_draft_new_ecc_errors(hwr_node node, hwr_ecc_errors errors);
