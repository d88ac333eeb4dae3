// A square product of random normal numbers, as constants would draw less power and flatter a card.
// The rows of A and B repeat. So C has few different values, which the host works out in fp64, and
// every element of every product is held against those on the device.
#pragma once

#include "device/device.h"

// The least and the most, for each of the different elements of C.
#define HWR_NORMALS_BOUND_COUNT ((size_t)2 * HWR_A_PERIOD * HWR_B_PERIOD)

// An output is poison but between a product and its check.
typedef struct {
    hwr_device *device;
    hwr_product product; // the caller may choose its algorithm
    hwr_buffer a, b, bounds, tallies, outputs[16];
    unsigned output_count;
    uint64_t bytes_left;
} hwr_workload;

// In `device->step.dtype`. NULL if it would take over `most_bytes` of the device's memory, or there
// is none for it, or the device has failed.
hwr_workload *hwr_workload_new(hwr_device *device, uint32_t size, uint64_t most_bytes);
void hwr_workload_free(hwr_workload *workload);

// Gives a new one its numbers. False if the device has failed, or the host is short of memory.
bool hwr_workload_fill(const hwr_workload *workload);

// Makes room to time up to that many products back to back, as far as memory allows.
void hwr_workload_add_outputs(hwr_workload *workload, unsigned count);

// Each of these three makes products, and queues a check of every one.

// The seconds that one took, without its check; 0 if the timer could not tell.
double hwr_workload_time(hwr_workload *workload, unsigned repeats);

// Within a step that is already announced.
bool hwr_workload_queue(hwr_workload *workload, unsigned repeats);

// False if the library refuses the algorithm, which does not fail the device.
bool hwr_workload_try(hwr_workload *workload);

// Waits for the checks so far, and fails the device if one found a wrong element. Returns how many.
uint64_t hwr_workload_collect(hwr_workload *workload);

// Collects, and then fails the device unless the check still sees every element that is wrong.
bool hwr_workload_prove(hwr_workload *workload);
