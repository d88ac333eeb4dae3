// NCCL's half of the join: communicators, and the life of each part.
#include "trace/recorder/join.h"

#include "trace/recorder/handles.h"

static void open_comm(hwr_join *join, const hwr_note *note) {
    if (note->id > HWR_MAX_COMMS) {
        join->counts.untracked++;
        return;
    }
    join->comms[note->id] = (hwr_trace_comm){note->comm.hash, note->comm.rank, note->comm.ranks,
                                             note->comm.nodes, note->id};
    join->last_comm = note->id > join->last_comm ? note->id : join->last_comm;
}

// A PXN relay is itself a rank of the communicator that it sends for. 0 if it cannot tell which.
static uint16_t find_relayed_comm(const hwr_join *join, const void *context) {
    const hwr_trace_comm *found = NULL;
    for (uint32_t number = 1; number <= join->last_comm; number++) {
        const hwr_trace_comm *comm = &join->comms[number];
        if (comm->number && !comm->closed_ns && hwr_context_has_hash(context, comm->hash)) {
            if (found && found->hash != comm->hash) {
                return 0;
            }
            found = comm;
        }
    }
    return found ? (uint16_t)found->number : 0;
}

static void name_forwarded_part(const hwr_join *join, const hwr_note *note, hwr_trace_part *part) {
    uint16_t comm = find_relayed_comm(join, note->part.context);
    uint8_t kind = hwr_handle_collective(note->part.parent);
    part->is_forwarded = true;
    part->subject.comm = comm;
    if (comm && kind) {
        uint64_t near = hwr_is_point_to_point(kind) ? 0 : join->comms[comm].enqueued[kind - 1];
        part->subject.collective = kind;
        part->subject.sequence = hwr_handle_sequence(note->part.parent, near);
    }
}

static void name_own_part(hwr_join *join, const hwr_note *note, hwr_join_part *part) {
    uint32_t id = hwr_handle_collective(note->part.parent) ? hwr_handle_id(note->part.parent) : 0;
    const hwr_join_collective *collective = hwr_join_find_collective(join, id);
    if (collective) {
        part->collective = id;
        part->saved.order = collective->order;
        part->saved.bytes = collective->bytes;
        part->saved.subject = collective->subject;
    }
    part->saved.subject.comm = hwr_context_comm(note->part.context);
}

hwr_join_part *hwr_join_open_part(hwr_join *join, uint32_t id) {
    hwr_join_part *part = &join->parts[id % HWR_MAX_PARTS];
    if (part->state == HWR_PART_FREE || part->id != id) {
        return NULL;
    }
    if (part->state == HWR_PART_QUEUED) {
        part->state = HWR_PART_OPEN;
        join->open_part_count++;
        hwr_join_collective *collective = hwr_join_find_collective(join, part->collective);
        if (collective) {
            collective->open_parts++;
        }
        if (part->saved.kind != HWR_TRACE_KERNEL_PART) {
            part->link = hwr_join_link(join, part->saved.subject.comm, part->saved.sender,
                                       part->saved.subject.peer);
        }
    }
    return part;
}

static void start_kernel(hwr_join *join, const hwr_join_part *part, uint64_t gpu_ns) {
    hwr_join_open_part(join, part->id); // it is reported only once it runs
    hwr_join_collective *collective = hwr_join_find_collective(join, part->collective);
    if (collective && gpu_ns && (!collective->gpu_start_ns || gpu_ns < collective->gpu_start_ns)) {
        collective->gpu_start_ns = gpu_ns;
    }
}

static uint64_t channel_bit(const hwr_join_part *part) {
    return 1ULL << part->saved.subject.channel % 64;
}

// A tree queues the receives from its children first. The order of the transfers would not do: a
// GPU can pass data on before the proxy has seen it come.
static void find_leaf(hwr_join *join, const hwr_join_part *part) {
    hwr_join_collective *collective = hwr_join_find_collective(join, part->collective);
    if (collective && !(collective->channels & channel_bit(part))) {
        collective->channels |= channel_bit(part);
        collective->leaf_channels |=
            part->saved.kind == HWR_TRACE_SEND_PART ? channel_bit(part) : 0;
    }
}

static void start_part(hwr_join *join, const hwr_note *note) {
    hwr_join_part *part = &join->parts[note->id % HWR_MAX_PARTS];
    if (part->state == HWR_PART_OPEN) {
        join->counts.untracked++;
        return;
    }
    *part = (hwr_join_part){
        .id = note->id,
        .state = HWR_PART_QUEUED,
        .start_ns = note->time_ns,
        .saved = {.progress_ns = note->time_ns,
                  .subject.peer = HWR_NO_RANK,
                  .steps = note->part.steps,
                  .kind = note->part.kind},
    };
    if (hwr_context_token(note->part.context) == join->token) {
        name_own_part(join, note, part);
    } else {
        name_forwarded_part(join, note, &part->saved);
    }
    part->saved.subject.channel = note->part.channel;
    if (note->part.kind == HWR_TRACE_KERNEL_PART) {
        start_kernel(join, part, note->part.gpu_ns);
    } else {
        part->saved.sender = note->part.rank;
        part->saved.subject.peer = note->part.peer;
        find_leaf(join, part);
    }
}

// Returns its collective, or NULL.
static hwr_join_collective *close_part(hwr_join *join, hwr_join_part *part) {
    part->state = HWR_PART_FREE;
    join->open_part_count--;
    hwr_join_collective *collective = hwr_join_find_collective(join, part->collective);
    if (collective) {
        collective->open_parts--;
    }
    return collective;
}

static void stop_part(hwr_join *join, hwr_join_part *part, uint64_t now_ns) {
    hwr_join_emit(join,
                  &(hwr_trace_event){.time_ns = now_ns,
                                     .span_ns = hwr_elapsed(part->start_ns, now_ns),
                                     .bytes = part->moved_bytes,
                                     .subject = part->saved.subject,
                                     .kind = part->saved.kind,
                                     .flags = part->saved.is_forwarded ? HWR_TRACE_FORWARDED : 0});
    hwr_join_collective *collective = close_part(join, part);
    if (collective && !collective->open_parts) {
        hwr_join_time_collective(join, collective, now_ns);
    }
}

static void count_step(hwr_join_part *part, uint64_t bytes) {
    part->saved.steps_done++;
    part->moved_bytes += bytes;
    if (part->link && part->saved.kind == HWR_TRACE_SEND_PART) {
        part->link->sent_bytes += bytes;
    } else if (part->link) {
        part->link->received_bytes += bytes;
    }
}

static void advance_part(hwr_join *join, const hwr_note *note) {
    hwr_join_part *part = hwr_join_open_part(join, note->id);
    if (!part) {
        // Its start was dropped, it stops a second time, or a later part took its place.
        join->counts.untracked += note->kind == HWR_NOTE_PART_TURN && !join->counts.dropped;
        return;
    }
    hwr_join_collective unknown = {0};
    hwr_join_collective *collective = hwr_join_find_collective(join, part->collective);
    collective = collective ? collective : &unknown;
    switch (note->kind) {
    case HWR_NOTE_PART_TURN:
        part->start_ns = note->time_ns;
        break;
    case HWR_NOTE_PART_READY:
        collective->ready_ns = collective->ready_ns ? collective->ready_ns : note->time_ns;
        if (!collective->leaf_ready_ns && collective->leaf_channels & channel_bit(part)) {
            collective->leaf_ready_ns = note->time_ns;
        }
        break;
    case HWR_NOTE_PART_STEP:
        if (note->progress.gpu_ns > collective->gpu_stop_ns) {
            collective->gpu_stop_ns = note->progress.gpu_ns;
        }
        collective->has_received |= part->saved.kind == HWR_TRACE_RECEIVE_PART;
        count_step(part, note->progress.bytes);
        break;
    default:
        stop_part(join, part, note->time_ns);
    }
    part->saved.progress_ns = note->time_ns;
}

// An abort stops no part. They stay until the process goes on with other work, since a watchdog
// that aborts and then ends the job leaves them as the only record of the hang.
static void abandon_closed_comms(hwr_join *join) {
    join->has_closed_comm = false;
    for (size_t i = 0; i < HWR_MAX_PARTS && join->open_part_count; i++) {
        hwr_join_part *part = &join->parts[i];
        hwr_trace_comm *comm = &join->comms[part->saved.subject.comm];
        if (part->state == HWR_PART_OPEN && comm->closed_ns) {
            comm->was_abandoned = true;
            close_part(join, part);
        }
    }
}

// A stop or a completion may have been dropped, so nothing that is open can be trusted. Nor can the
// time of what is queued, whose first data may have gone unseen.
static void forget_open_work(hwr_join *join, uint64_t now_ns) {
    join->trusted_order = join->counts.events[HWR_TRACE_ENQUEUE - 1] + 1;
    for (size_t i = 0; i < HWR_MAX_PARTS && join->open_part_count; i++) {
        if (join->parts[i].state == HWR_PART_OPEN) {
            close_part(join, &join->parts[i]);
        }
    }
    hwr_join_forget_requests(join);
    hwr_join_emit(join, &(hwr_trace_event){
                            .time_ns = now_ns, .subject.peer = HWR_NO_RANK, .kind = HWR_TRACE_GAP});
}

void hwr_join_note(hwr_join *join, const hwr_note *note) {
    if (note->follows_gap) {
        forget_open_work(join, note->time_ns);
    }
    if (note->kind < HWR_NOTE_COMM) {
        hwr_join_verb(join, note);
    } else if (note->kind == HWR_NOTE_COMM) {
        open_comm(join, note);
    } else if (note->kind == HWR_NOTE_COMM_CLOSE) {
        join->comms[note->id].closed_ns = note->id ? note->time_ns : 0;
        join->has_closed_comm = true;
    } else if (note->kind == HWR_NOTE_COLLECTIVE) {
        if (join->has_closed_comm) {
            abandon_closed_comms(join);
        }
        hwr_join_enqueue(join, note);
    } else if (note->kind == HWR_NOTE_PART_START) {
        start_part(join, note);
    } else {
        advance_part(join, note);
    }
}
