// Reads one trace file, which may be cut short, damaged, or still being written. Memory goes to its
// state alone, which is bounded: events are checked and handed on a block at a time.
#pragma once

#include "trace/format.h"

#include <stdio.h>

typedef enum {
    HWR_READ_OK = 1,
    HWR_READ_EMPTY, // cut short before the end of its header
    HWR_READ_NOT_A_TRACE,
    HWR_READ_OTHER_VERSION,
    HWR_READ_DAMAGED,
    HWR_READ_FAILED,  // see errno
    HWR_READ_STOPPED, // by whoever was given the events
} hwr_read_status;

typedef struct {
    hwr_trace_header header;
    hwr_trace_record *records;
    size_t record_count;
    uint64_t blocks, oldest_block, events_held;
    uint64_t progress_ns; // when NCCL last enqueued or moved anything
    uint64_t failed_block;
    uint64_t generation; // of the state, when the header was written
    bool is_cut_short;
    bool is_current; // or else what its records show as open may have finished
} hwr_trace_file;

// `file` starts zeroed. The caller frees its records. Names in it end with NUL and are printable.
hwr_read_status hwr_trace_file_read(FILE *stream, hwr_trace_file *file);

// Gives the records of format 1 what can be had of format 2's figures.
void hwr_trace_file_upgrade(hwr_trace_file *file);

// Returns false to stop.
typedef bool hwr_event_visitor(const hwr_trace_event *event, void *context);

// Visits the events of a file that has been read, oldest first.
hwr_read_status hwr_trace_file_visit(FILE *stream, hwr_trace_file *file, hwr_event_visitor *visit,
                                     void *context);

#define HWR_EACH_RECORD(record, file, wanted)                                 \
    for (const hwr_trace_record *record = (file)->records;                    \
         record && record < (file)->records + (file)->record_count; record++) \
        if (record->kind == (wanted))
