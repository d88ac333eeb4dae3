// What a job's thread tells the recorder's thread: one callback or verb, not yet joined to
// anything.
#pragma once

#include "trace/format.h"

// The ten verbs keep their hwr_trace_kind.
enum {
    HWR_NOTE_COMM = HWR_TRACE_END,
    HWR_NOTE_COMM_CLOSE,
    HWR_NOTE_COLLECTIVE,
    HWR_NOTE_PART_START,
    HWR_NOTE_PART_TURN,  // the proxy thread has begun to work on it
    HWR_NOTE_PART_READY, // the GPU has given it data to send
    HWR_NOTE_PART_STEP,
    HWR_NOTE_PART_STOP,
};

#define HWR_MAX_PARTS 65536
#define HWR_MAX_VERBS_DEVICES 255

typedef struct {
    uint64_t time_ns;
    uint32_t id; // of a communicator, collective or part; of a verb, the queue pair's number
    uint8_t kind;
    uint8_t device;
    uint8_t flags;
    bool follows_gap;
    union {
        char device_name[32];
        struct {
            uint64_t hash;
            int32_t rank, ranks, nodes;
        } comm;
        struct {
            uint64_t sequence, bytes;
            int32_t peer;
            uint16_t comm;
            uint8_t collective, algorithm, protocol;
            bool is_replay;
        } collective;
        struct {
            const void *context, *parent; // as handles.h packs them
            union {
                struct {
                    int32_t rank, peer;
                };
                uint64_t gpu_ns; // of a kernel
            };
            uint32_t steps;
            uint8_t channel, kind;
        } part;
        struct {
            uint64_t bytes, gpu_ns;
        } progress;
        struct {
            uint8_t gid[16];
            uint32_t remote_qp;
            uint16_t lid;
            uint8_t port, state, link_layer, mtu;
            bool has_state, has_path;
        } setup;
        struct {
            uint64_t id, bytes;
            uint32_t part, status, vendor_code;
            uint8_t opcode;
        } request;
    };
} hwr_note;
