// Writes one process's trace file. Once the file is as large as it may be, new blocks replace the
// oldest events. The state has two sets of blocks, written in turn, so that one is always whole.
#pragma once

#include "trace/format.h"

#include <sys/stat.h>

typedef struct {
    int descriptor;
    struct stat identity;
    bool has_failed;
    uint64_t max_blocks, cursor;
    hwr_trace_block header, events, state;
    uint64_t events_place; // 0 until that block has one
    uint64_t state_places[2][HWR_TRACE_MAX_STATE_BLOCKS];
    uint8_t is_state[]; // a bit for each block
} hwr_store;

// NULL if no file can be made.
hwr_store *hwr_store_open(const char *folder, uint32_t token, uint64_t max_bytes,
                          hwr_trace_launch launch);
void hwr_store_close(hwr_store *store);

// Stops if the job has closed the descriptor, whose number may now be a file of the job's.
void hwr_store_check(hwr_store *store);

void hwr_store_add_event(hwr_store *store, const hwr_trace_event *event);

// The records come most important first. Those that do not fit are counted.
void hwr_store_write_state(hwr_store *store, const hwr_trace_record *records, size_t count);

void hwr_store_write_header(hwr_store *store, const hwr_trace_counts *counts, uint64_t now_ns,
                            bool has_exited);
