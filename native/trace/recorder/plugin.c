// The NCCL profiler plugin. Every callback succeeds.
#include "trace/recorder/handles.h"
#include "trace/recorder/nccl_abi.h"
#include "trace/recorder/recorder.h"

#include <stdlib.h>
#include <strings.h>

#define NCCL_SUCCESS 0

static _Atomic uint32_t own_token, comm_count, collective_count, part_count;
static atomic_bool has_kernels;
static _Atomic uint64_t next_sequences[HWR_MAX_COMMS + 1][HWR_COLLECTIVE_END];

// A send is here from its start until it first has data. So its retries, of which there are
// millions, say nothing, even if a later part takes its place.
static _Atomic uint32_t unready_parts[HWR_MAX_PARTS];

static uint32_t next_id(_Atomic uint32_t *counter) {
    uint32_t id = atomic_fetch_add_explicit(counter, 1, memory_order_relaxed) + 1;
    return id ? id : atomic_fetch_add_explicit(counter, 1, memory_order_relaxed) + 1;
}

static uint16_t own_comm(const void *context) {
    uint32_t token = atomic_load_explicit(&own_token, memory_order_relaxed);
    return hwr_context_token(context) == token ? hwr_context_comm(context) : 0;
}

#define SPELLING(constant, name, spelling) spelling,
static const char *const collectives[] = {HWR_COLLECTIVES(SPELLING) NULL};
static const char *const algorithms[] = {HWR_ALGORITHMS(SPELLING) NULL};
static const char *const protocols[] = {HWR_PROTOCOLS(SPELLING) NULL};

// The first term of each vocabulary is "other".
static uint8_t term_of(const char *const *spellings, const char *word) {
    for (uint8_t i = 1; word && spellings[i]; i++) {
        if (strcasecmp(spellings[i], word) == 0) {
            return (uint8_t)(i + 1);
        }
    }
    return 1;
}

// NCCL's names carry their bits, as ncclBfloat16 does, but it has no name for ncclUint8.
static uint64_t element_bytes(const char *datatype) {
    if (!datatype) {
        return 0;
    }
    while (*datatype && (*datatype < '0' || *datatype > '9')) {
        datatype++;
    }
    switch (*datatype) {
    case '8':
        return 1;
    case '1':
        return 2;
    case '3':
        return 4;
    case '6':
        return 8;
    default:
        return 0;
    }
}

static int init(void **context, uint64_t hash, int *mask, int nodes, int ranks, int rank) {
    uint32_t token = hwr_recorder_start();
    uint32_t number = next_id(&comm_count);
    atomic_store(&own_token, token);
    *context = hwr_context_pack(token, hash, number);
    const char *kernels = getenv(HWR_TRACE_KERNELS_VARIABLE);
    atomic_store(&has_kernels, kernels && strcmp(kernels, "1") == 0);
    int wanted = HWR_NCCL_COLLECTIVE | HWR_NCCL_POINT_TO_POINT | HWR_NCCL_PROXY_OP |
                 HWR_NCCL_PROXY_STEP | (atomic_load(&has_kernels) ? HWR_NCCL_KERNEL_CHANNEL : 0);
    __atomic_store_n(mask, token ? wanted : 0, __ATOMIC_RELAXED); // one for every communicator
    hwr_lane *lane = hwr_recorder_lane();
    hwr_note *note = hwr_lane_open(lane, HWR_NOTE_COMM, number, hwr_now_ns(), true);
    if (note) {
        note->comm.hash = hash;
        note->comm.rank = rank;
        note->comm.ranks = ranks;
        note->comm.nodes = nodes;
        hwr_lane_commit(lane);
    }
    return NCCL_SUCCESS;
}

// NCCL numbers neither sends and receives nor, without kernel events, the replays of a CUDA graph.
// It never makes two of these calls at once for one communicator.
static uint64_t take_sequence(uint16_t comm, uint8_t kind, uint64_t nccl_sequence) {
    _Atomic uint64_t *next = &next_sequences[comm][kind];
    uint64_t counted = comm ? atomic_load_explicit(next, memory_order_relaxed) : 0;
    uint64_t sequence = counted > nccl_sequence ? counted : nccl_sequence;
    atomic_store_explicit(next, sequence + 1, memory_order_relaxed);
    return sequence;
}

static void *start_collective(hwr_lane *lane, void *context, uint64_t type, const void *parent,
                              const hwr_nccl_details *d) {
    bool is_collective = type == HWR_NCCL_COLLECTIVE;
    uint32_t id = next_id(&collective_count);
    uint16_t comm = own_comm(context);
    uint8_t kind =
        term_of(collectives, is_collective ? d->collective.function : d->point_to_point.function);
    uint64_t sequence = take_sequence(comm, kind, is_collective ? d->collective.sequence : 0);
    hwr_note *note = hwr_lane_open(lane, HWR_NOTE_COLLECTIVE, id, hwr_now_ns(), false);
    if (!note) {
        return NULL;
    }
    note->collective.comm = comm;
    note->collective.collective = kind;
    note->collective.sequence = sequence;
    if (is_collective) {
        note->collective.bytes = d->collective.count * element_bytes(d->collective.datatype);
        note->collective.peer = HWR_NO_RANK;
        note->collective.algorithm = term_of(algorithms, d->collective.algorithm);
        note->collective.protocol = term_of(protocols, d->collective.protocol);
        note->collective.is_replay =
            !atomic_load_explicit(&has_kernels, memory_order_relaxed) &&
            (hwr_handle_tag_of(parent) == HWR_HANDLE_CAPTURE || sequence != d->collective.sequence);
    } else {
        note->collective.bytes =
            d->point_to_point.count * element_bytes(d->point_to_point.datatype);
        note->collective.peer = d->point_to_point.peer;
    }
    hwr_lane_commit(lane);
    return hwr_handle_pack_collective(id, kind, sequence);
}

static void *start_part(hwr_lane *lane, void *context, uint64_t type, void *parent, int rank,
                        const hwr_nccl_details *d) {
    uint32_t id = next_id(&part_count);
    hwr_note *note = hwr_lane_open(lane, HWR_NOTE_PART_START, id, hwr_now_ns(), false);
    if (!note) {
        return NULL;
    }
    note->part.context = context;
    note->part.parent = parent;
    hwr_handle_tag tag = HWR_HANDLE_KERNEL_PART;
    if (type == HWR_NCCL_PROXY_OP) {
        tag = d->proxy_op.is_send ? HWR_HANDLE_SEND_PART : HWR_HANDLE_RECEIVE_PART;
        note->part.kind = d->proxy_op.is_send ? HWR_TRACE_SEND_PART : HWR_TRACE_RECEIVE_PART;
        note->part.rank = rank;
        note->part.peer = d->proxy_op.peer;
        note->part.channel = d->proxy_op.channel;
        note->part.steps = (uint32_t)d->proxy_op.steps;
    } else {
        note->part.kind = HWR_TRACE_KERNEL_PART;
        note->part.channel = d->kernel.channel;
        note->part.gpu_ns = d->kernel.gpu_ns;
    }
    if (tag == HWR_HANDLE_SEND_PART) {
        atomic_store_explicit(&unready_parts[id % HWR_MAX_PARTS], id, memory_order_relaxed);
    }
    hwr_lane_commit(lane);
    return hwr_handle_pack(tag, id);
}

// NCCL announces each of a group of receives or flushes, and then posts once for all of them.
static void announce(hwr_lane *lane, hwr_purpose purpose, uint32_t part) {
    bool is_shared = purpose != HWR_FOR_SEND && lane->purpose == purpose && !lane->has_posted &&
                     lane->part != part;
    lane->part = is_shared ? 0 : part;
    lane->purpose = purpose;
    lane->has_posted = false;
}

static int start(void *context, void **handle, uint64_t type, void *parent, int rank,
                 const hwr_nccl_details *details) {
    *handle = NULL;
    hwr_lane *lane = hwr_recorder_lane();
    if (!lane) {
        return NCCL_SUCCESS;
    }
    if (type == HWR_NCCL_PROXY_STEP && hwr_handle_tag_of(parent) == HWR_HANDLE_RECEIVE_PART) {
        announce(lane, HWR_FOR_RECEIVE, hwr_handle_id(parent));
        *handle = hwr_handle_pack(HWR_HANDLE_RECEIVE_STEP, hwr_handle_id(parent));
        return NCCL_SUCCESS;
    }
    lane->purpose = HWR_FOR_NOTHING;
    if (type == HWR_NCCL_PROXY_STEP && hwr_handle_tag_of(parent) == HWR_HANDLE_SEND_PART) {
        *handle = hwr_handle_pack(HWR_HANDLE_SEND_STEP, hwr_handle_id(parent));
    } else if (type == HWR_NCCL_COLLECTIVE || type == HWR_NCCL_POINT_TO_POINT) {
        *handle = start_collective(lane, context, type, parent, details);
    } else if (type == HWR_NCCL_PROXY_OP || type == HWR_NCCL_KERNEL_CHANNEL) {
        *handle = start_part(lane, context, type, parent, rank, details);
    } else if (type == HWR_NCCL_GROUP) {
        // Without one, NCCL 2.27 reports no collective.
        *handle = hwr_handle_pack(HWR_HANDLE_GROUP, 0);
    } else if (type == HWR_NCCL_COLLECTIVE_CALL && details->call.is_captured) {
        *handle = hwr_handle_pack(HWR_HANDLE_CAPTURE, 0);
    }
    return NCCL_SUCCESS;
}

static void note_progress(hwr_lane *lane, unsigned kind, uint32_t part, uint64_t bytes,
                          uint64_t gpu_ns) {
    hwr_note *note = hwr_lane_open(lane, kind, part, hwr_now_ns(), false);
    if (note) {
        note->progress.bytes = bytes;
        note->progress.gpu_ns = gpu_ns;
        hwr_lane_commit(lane);
    }
}

static int record(void *handle, hwr_nccl_state state, hwr_nccl_state_details *details) {
    hwr_lane *lane = hwr_recorder_lane();
    if (!lane) {
        return NCCL_SUCCESS;
    }
    hwr_handle_tag tag = hwr_handle_tag_of(handle);
    uint32_t part = hwr_handle_id(handle);
    if (tag == HWR_HANDLE_SEND_STEP && state == HWR_NCCL_PEER_WAIT) {
        announce(lane, HWR_FOR_SEND, part);
        _Atomic uint32_t *unready = &unready_parts[part % HWR_MAX_PARTS];
        if (atomic_load_explicit(unready, memory_order_relaxed) == part) {
            atomic_store_explicit(unready, 0, memory_order_relaxed);
            note_progress(lane, HWR_NOTE_PART_READY, part, 0, 0);
        }
        return NCCL_SUCCESS;
    }
    bool is_received = tag == HWR_HANDLE_RECEIVE_STEP && state == HWR_NCCL_FLUSH_WAIT;
    if (is_received) {
        announce(lane, HWR_FOR_FLUSH, part);
    } else {
        lane->purpose = HWR_FOR_NOTHING;
    }
    if (is_received || (tag == HWR_HANDLE_SEND_STEP && state == HWR_NCCL_SEND_WAIT)) {
        note_progress(lane, HWR_NOTE_PART_STEP, part, details ? details->bytes : 0, 0);
    } else if ((tag == HWR_HANDLE_SEND_PART || tag == HWR_HANDLE_RECEIVE_PART) &&
               state == HWR_NCCL_IN_PROGRESS) {
        note_progress(lane, HWR_NOTE_PART_TURN, part, 0, 0);
    } else if (tag == HWR_HANDLE_KERNEL_PART && state == HWR_NCCL_KERNEL_STOP && details) {
        note_progress(lane, HWR_NOTE_PART_STEP, part, 0, details->gpu_ns);
    }
    return NCCL_SUCCESS;
}

// A collective's own stop means only that it was enqueued.
static int stop(void *handle) {
    hwr_lane *lane = hwr_recorder_lane();
    if (lane) {
        lane->purpose = HWR_FOR_NOTHING;
        hwr_handle_tag tag = hwr_handle_tag_of(handle);
        if (tag >= HWR_HANDLE_SEND_PART && tag <= HWR_HANDLE_KERNEL_PART) {
            note_progress(lane, HWR_NOTE_PART_STOP, hwr_handle_id(handle), 0, 0);
        }
    }
    return NCCL_SUCCESS;
}

// A framework often aborts its communicators and then the process.
static int finalize(void *context) {
    hwr_lane *lane = hwr_recorder_lane();
    if (hwr_lane_open(lane, HWR_NOTE_COMM_CLOSE, own_comm(context), hwr_now_ns(), true)) {
        hwr_lane_commit(lane);
    }
    hwr_recorder_hurry();
    return NCCL_SUCCESS;
}

static int init_v4(void **context, int *mask, const char *comm_name, uint64_t hash, int nodes,
                   int ranks, int rank, void *logger) {
    (void)comm_name, (void)logger;
    return init(context, hash, mask, nodes, ranks, rank);
}

static int init_v5(void **context, uint64_t hash, int *mask, const char *comm_name, int nodes,
                   int ranks, int rank, void *logger) {
    (void)comm_name, (void)logger;
    return init(context, hash, mask, nodes, ranks, rank);
}

static int start_v4(void *context, void **handle, hwr_nccl_event_v4 *event) {
    return start(context, handle, event->type, event->parent, event->rank, &event->details);
}

static int start_v5(void *context, void **handle, hwr_nccl_event_v5 *event) {
    return start(context, handle, event->type, event->parent, event->rank, &event->details);
}

HWR_EXPORTED const hwr_nccl_profiler_v4 ncclProfiler_v4 = {"hwreport", init_v4, start_v4,
                                                           stop,       record,  finalize};
HWR_EXPORTED const hwr_nccl_profiler_v5 ncclProfiler_v5 = {"hwreport", init_v5, start_v5,
                                                           stop,       record,  finalize};
