// Joins notes into events that name their collective and peer, and keeps the running totals. Every
// table has a fixed size; what finds one full is counted. Only the recorder's thread uses it.
#pragma once

#include "trace/recorder/histogram.h"
#include "trace/recorder/note.h"
#include "trace/recorder/store.h"

#define HWR_JOIN_COLLECTIVES 16384
#define HWR_JOIN_TOTALS 2048
#define HWR_JOIN_LINKS 8192
#define HWR_JOIN_LATENCIES 8192
#define HWR_JOIN_QPS 16384
#define HWR_JOIN_REQUESTS 131072
#define HWR_JOIN_FAILURES 32
#define HWR_JOIN_SAVED_PARTS 2048
#define HWR_JOIN_RECORDS                                                                \
    (HWR_MAX_COMMS + HWR_MAX_VERBS_DEVICES + HWR_JOIN_FAILURES + HWR_JOIN_SAVED_PARTS + \
     HWR_JOIN_TOTALS + HWR_JOIN_LINKS + HWR_JOIN_QPS + HWR_JOIN_LATENCIES)

typedef struct {
    uint32_t id, open_parts;
    uint64_t order, bytes;
    hwr_trace_subject subject;
    hwr_trace_total *total;
    uint64_t ready_ns;                // when it first had data to send
    uint64_t leaf_ready_ns;           // the same, on one of `leaf_channels`
    uint64_t channels, leaf_channels; // a bit for each that has a part; whose first is a send
    bool has_received;
    uint64_t gpu_start_ns, gpu_stop_ns;
    uint64_t counted_ns, shown_until_ns; // what the total and the timeline have of it so far
    uint64_t counted_stay_ns;
} hwr_join_collective;

// NCCL starts a part when it queues it. Only its network transport goes on to report the part's
// progress and its stop: CollNet (SHARP) and the copies through shared memory never do. So a part
// is open, and can be unfinished, only once it has shown a sign of life.
typedef enum { HWR_PART_FREE, HWR_PART_QUEUED, HWR_PART_OPEN } hwr_part_state;

typedef struct {
    uint32_t id, collective;
    hwr_part_state state;
    uint64_t start_ns, moved_bytes;
    hwr_trace_link *link;
    hwr_trace_part saved;
} hwr_join_part;

// A work request that has been posted. `next` is an index into the pool, where 0 is none.
typedef struct {
    uint64_t id, time_ns, bytes;
    hwr_trace_subject subject;
    hwr_trace_link *link;
    uint64_t load_bytes; // the data that its device had in flight, with this
    uint32_t next;
    uint8_t flags;
    bool carries_data;
} hwr_join_request;

typedef struct {
    uint32_t first, last;
} hwr_join_queue;

typedef struct {
    hwr_trace_qp saved;
    hwr_join_queue queues[2]; // send, receive
    hwr_trace_link *link;     // the only one that it has served
    bool is_shared;
} hwr_join_qp;

// Zero it, then set `store` and `token`.
typedef struct {
    hwr_store *store;
    uint32_t token;
    hwr_trace_counts counts;
    hwr_trace_comm comms[HWR_MAX_COMMS + 1];
    uint64_t trusted_order; // collectives before this one may have lost events
    uint32_t last_comm;
    bool has_closed_comm; // since the last collective was enqueued
    hwr_trace_device devices[HWR_MAX_VERBS_DEVICES + 1];
    hwr_join_collective collectives[HWR_JOIN_COLLECTIVES];
    hwr_join_part parts[HWR_MAX_PARTS];
    hwr_trace_total totals[HWR_JOIN_TOTALS];
    hwr_trace_link links[HWR_JOIN_LINKS];
    hwr_trace_latency latencies[HWR_JOIN_LATENCIES];
    hwr_histogram stay_times[HWR_JOIN_TOTALS], send_times[HWR_JOIN_LATENCIES],
        own_send_times[HWR_JOIN_LATENCIES];
    uint64_t bytes_in_flight[HWR_MAX_VERBS_DEVICES + 1];
    hwr_join_qp qps[HWR_JOIN_QPS];
    hwr_join_request requests[HWR_JOIN_REQUESTS];
    hwr_trace_failure failures[HWR_JOIN_FAILURES];
    hwr_trace_record records[HWR_JOIN_RECORDS]; // the state, as it was last saved
    size_t open_part_count, total_count, link_count, latency_count, qp_count, failure_count,
        record_count;
    uint32_t requests_used, free_request;
    // Open-addressed indexes, each twice the size of its table. Entries count from 1.
    uint16_t total_index[2 * HWR_JOIN_TOTALS], link_index[2 * HWR_JOIN_LINKS];
    uint16_t latency_index[2 * HWR_JOIN_LATENCIES], qp_index[2 * HWR_JOIN_QPS];
} hwr_join;

void hwr_join_note(hwr_join *join, const hwr_note *note);

// Writes the set-up records, the totals and what is outstanding.
void hwr_join_save(hwr_join *join);

// The rest is shared by the join's own files.

// These find a row by the key in `wanted`, or add it. NULL, and counted, if the table is full.
hwr_trace_total *hwr_join_total(hwr_join *join, hwr_trace_total wanted);
hwr_trace_link *hwr_join_link(hwr_join *join, uint16_t comm, int32_t rank, int32_t peer);
hwr_trace_latency *hwr_join_latency(hwr_join *join, const hwr_trace_link *link, uint64_t bytes);

void hwr_join_enqueue(hwr_join *join, const hwr_note *note);
hwr_join_collective *hwr_join_find_collective(hwr_join *join, uint32_t id);
void hwr_join_time_collective(hwr_join *join, hwr_join_collective *collective, uint64_t now_ns);

// The part with this id, which is open from now on. NULL if it has stopped or was lost.
hwr_join_part *hwr_join_open_part(hwr_join *join, uint32_t id);

__attribute__((nonnull)) void hwr_join_verb(hwr_join *join, const hwr_note *note);
void hwr_join_forget_requests(hwr_join *join);
void hwr_join_count_outstanding(const hwr_join *join, hwr_join_qp *qp);

static inline void hwr_join_emit(hwr_join *join, const hwr_trace_event *event) {
    join->counts.events[event->kind - 1]++;
    hwr_store_add_event(join->store, event);
}

static inline size_t hwr_join_hash(uint64_t key, size_t slots) {
    return (size_t)(key * 0x9e3779b97f4a7c15U >> 40) % slots;
}
