// The contexts and handles that NCCL is given. They are integers, since under PXN those of one
// process arrive in another. Each says enough for that other process to name the work.
#pragma once

#include "trace/recorder/note.h"

static inline void *hwr_pointer_to(uint64_t packed) {
    return (void *)(uintptr_t)packed; // NOLINT(performance-no-int-to-ptr)
}

// From the top: the process's token, 21 bits of the communicator's hash, and 11 of its number.
#define HWR_CONTEXT_COMM_BITS 11
#define HWR_CONTEXT_COMM_MASK ((1U << HWR_CONTEXT_COMM_BITS) - 1)

static inline uint32_t hwr_context_mark(uint64_t hash) {
    return (uint32_t)(hash * 0x9e3779b97f4a7c15U >> 32) & ~HWR_CONTEXT_COMM_MASK;
}

static inline void *hwr_context_pack(uint32_t token, uint64_t hash, uint32_t number) {
    return hwr_pointer_to((uint64_t)token << 32 | hwr_context_mark(hash) |
                          (number <= HWR_MAX_COMMS ? number : 0));
}

static inline uint32_t hwr_context_token(const void *context) {
    return (uint32_t)((uintptr_t)context >> 32);
}

static inline bool hwr_context_has_hash(const void *context, uint64_t hash) {
    return ((uint32_t)(uintptr_t)context & ~HWR_CONTEXT_COMM_MASK) == hwr_context_mark(hash);
}

static inline uint16_t hwr_context_comm(const void *context) {
    uint16_t number = (uintptr_t)context & HWR_CONTEXT_COMM_MASK;
    return number <= HWR_MAX_COMMS ? number : 0;
}

// From the top: 4 bits of tag; for a collective, 4 of its kind and 24 of its sequence; 32 of id.
// A pointer, which another profiler may have given, has no tag.
typedef enum {
    HWR_HANDLE_NONE,
    HWR_HANDLE_GROUP,
    HWR_HANDLE_CAPTURE, // a call that went into a CUDA graph
    HWR_HANDLE_COLLECTIVE,
    HWR_HANDLE_SEND_PART,
    HWR_HANDLE_RECEIVE_PART,
    HWR_HANDLE_KERNEL_PART,
    HWR_HANDLE_SEND_STEP,
    HWR_HANDLE_RECEIVE_STEP,
} hwr_handle_tag;

#define HWR_HANDLE_SEQUENCES (1U << 24)
_Static_assert(HWR_COLLECTIVE_END <= 16, "a handle has 4 bits for the kind");

static inline void *hwr_handle_pack(hwr_handle_tag tag, uint64_t rest) {
    return hwr_pointer_to((uint64_t)tag << 60 | rest);
}

static inline void *hwr_handle_pack_collective(uint32_t id, uint8_t kind, uint64_t sequence) {
    return hwr_handle_pack(HWR_HANDLE_COLLECTIVE,
                           (uint64_t)kind << 56 | sequence % HWR_HANDLE_SEQUENCES << 32 | id);
}

static inline hwr_handle_tag hwr_handle_tag_of(const void *handle) {
    return (hwr_handle_tag)((uintptr_t)handle >> 60);
}

static inline uint32_t hwr_handle_id(const void *handle) {
    return (uint32_t)(uintptr_t)handle;
}

// HWR_COLLECTIVE_NONE unless it is a collective's handle.
static inline uint8_t hwr_handle_collective(const void *handle) {
    uint8_t kind = (uintptr_t)handle >> 56 & 15;
    bool is_collective = hwr_handle_tag_of(handle) == HWR_HANDLE_COLLECTIVE;
    return is_collective && kind < HWR_COLLECTIVE_END ? kind : 0;
}

// Of the sequence numbers that the handle could stand for, the nearest to `near`.
static inline uint64_t hwr_handle_sequence(const void *handle, uint64_t near) {
    uint64_t lowest = near > HWR_HANDLE_SEQUENCES / 2 ? near - HWR_HANDLE_SEQUENCES / 2 : 0;
    return lowest + (((uintptr_t)handle >> 32) - lowest) % HWR_HANDLE_SEQUENCES;
}
