// Writes patterns over a device's memory, and checks them there.
#pragma once

#include "device/device.h"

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

typedef struct {
    hwr_device *device;
    const hwr_gpu_site *site; // NULL for the CPU
    uint64_t bytes;           // to test, or as much of that as the device gives
    uint64_t limit_bytes;     // the user's
    uint64_t whole_bytes;
    double in_use_share; // as the device tells it; NaN for the host's memory
    // Is told after each round, and before the device is failed.
    void (*tell)(const hwr_memtest_state *state, void *context);
    void *context;
} hwr_memtest;

// Wrong words fail the device with `memory_errors`. If it gives no memory, nothing is told.
void hwr_memtest_run(const hwr_memtest *test);
