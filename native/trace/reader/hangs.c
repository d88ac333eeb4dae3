// Finds the communicators that hang, and the ranks that never entered what they hang in. Such a
// rank is the cause only if it does not wait for another rank itself.
#include "trace/reader/merge.h"

// The counts go round at 2^32.
static bool is_behind(uint32_t count, uint32_t other) {
    return count != other && other - count <= INT32_MAX;
}

static bool has_entered(const hwr_member *member, const hwr_trace_subject *subject) {
    return is_behind((uint32_t)subject->sequence, member->comm->enqueued[subject->collective - 1]);
}

// Whether its file has every call that it made.
static bool is_exact(const hwr_member *member) {
    const hwr_trace_file *file = &member->process->file;
    return file->header.version > 1 && file->is_current && !file->is_cut_short &&
           !file->header.counts.dropped;
}

// A graph's replay goes unreported where it does not use the network. Alone on a host, all use it.
// NCCL 2.27 gives no sign of a first replay, other than that all such ranks seem to be missing.
static bool counts_alike(const hwr_communicator *group, const hwr_trace_subject *subject) {
    size_t off_network = 0, missing = 0;
    bool has_replays = false;
    HWR_EACH_ROW(const hwr_member, member, group->members) {
        has_replays |= member->comm->has_replays;
        hwr_traffic traffic = hwr_member_traffic(member);
        if (!traffic.has_sent && !traffic.has_received) {
            off_network++;
            missing += !has_entered(member, subject);
        }
    }
    bool may_be_replay = has_replays || (missing > 1 && missing == off_network);
    return !may_be_replay || group->ranks == group->members.items->comm->nodes;
}

// The member that has entered the fewest of this kind. NULL if there is none.
static const hwr_member *find_last(const hwr_communicator *group, unsigned collective) {
    const hwr_member *last = NULL;
    HWR_EACH_ROW(const hwr_member, member, group->members) {
        if (is_exact(member) && (!last || is_behind(member->comm->enqueued[collective - 1],
                                                    last->comm->enqueued[collective - 1]))) {
            last = member;
        }
    }
    return last;
}

// A rank waits, even where no part shows it, if it has made a call that another has yet to match.
static void find_unmatched_calls(const hwr_communicator *group) {
    for (unsigned kind = HWR_COLLECTIVE_ALL_REDUCE; hwr_needs_every_rank(kind); kind++) {
        const hwr_member *last = find_last(group, kind);
        HWR_EACH_ROW(const hwr_member, member, group->members) {
            member->process->is_waiting |=
                last && is_behind(last->comm->enqueued[kind - 1], member->comm->enqueued[kind - 1]);
        }
    }
    HWR_EACH_ROW(const hwr_exchange_row, own, group->exchanges) {
        const hwr_member *member = hwr_group_member(group, own->rank);
        hwr_exchange_row peers = hwr_group_exchange(group, own->peer, own->rank);
        if (member &&
            (is_behind(peers.sends, own->receives) || is_behind(peers.receives, own->sends))) {
            member->process->is_waiting = true;
        }
    }
}

static bool is_collective(const hwr_part_row *row) {
    unsigned kind = row->part->subject.collective;
    return kind > HWR_COLLECTIVE_OTHER && !hwr_is_point_to_point(kind);
}

// Hosts enqueue ahead of their GPUs, so a rank can be missing from a later collective only because
// it is stuck in an earlier one. A collective that all have entered therefore comes first. Failing
// that, it is the oldest of the kind that the most are stuck in. NULL if none is a collective.
static const hwr_part_row *choose_collective(const hwr_communicator *group,
                                             const hwr_part_row *const *stuck, size_t count) {
    const hwr_part_row *oldest[HWR_COLLECTIVE_END] = {0};
    size_t votes[HWR_COLLECTIVE_END] = {0};
    for (size_t i = 0; i < count; i++) {
        const hwr_trace_subject *subject = &stuck[i]->part->subject;
        const hwr_part_row **known = &oldest[subject->collective];
        if (is_collective(stuck[i])) {
            votes[subject->collective] += stuck[i]->is_first;
            *known =
                !*known || subject->sequence < (*known)->part->subject.sequence ? stuck[i] : *known;
        }
    }
    unsigned chosen = 0;
    for (unsigned kind = 0; kind < HWR_COLLECTIVE_END; kind++) {
        const hwr_member *last = oldest[kind] ? find_last(group, kind) : NULL;
        if (last && has_entered(last, &oldest[kind]->part->subject)) {
            return oldest[kind];
        }
        chosen = votes[kind] > votes[chosen] ? kind : chosen;
    }
    return oldest[chosen];
}

static void add_absent(hwr_trace *trace, hwr_hang_row *hang, const hwr_member *member) {
    HWR_APPEND(trace, hang->absent, (hwr_absent_row){hwr_member_who(member), .member = member});
}

static void check_collective(hwr_trace *trace, const hwr_communicator *group, hwr_hang_row *hang) {
    bool is_comparable = counts_alike(group, &hang->part->part->subject);
    hang->is_known = is_comparable && group->members.count == (size_t)group->ranks;
    HWR_EACH_ROW(const hwr_member, member, group->members) {
        hang->is_known &= is_exact(member);
        if (is_comparable && is_exact(member) && !has_entered(member, &hang->part->part->subject)) {
            add_absent(trace, hang, member);
        } else {
            member->process->is_waiting = true;
        }
    }
}

// A send or a receive hangs for want of its peer if that has made fewer of the matching calls.
static void check_exchange(hwr_trace *trace, const hwr_part_row *row, hwr_hang_row *hang) {
    const hwr_trace_subject *subject = &row->part->subject;
    const hwr_member *peer =
        row->member ? hwr_group_member(row->member->group, subject->peer) : NULL;
    if (!hwr_is_point_to_point(subject->collective) || !peer || !is_exact(peer) ||
        peer->process->file.header.counts.untracked ||
        peer->process->file.header.records_left_out) {
        hang->is_known = false;
        return;
    }
    int32_t rank = row->part->is_forwarded ? row->part->sender : row->member->comm->rank;
    hwr_exchange_row own = hwr_group_exchange(peer->group, rank, subject->peer);
    hwr_exchange_row peers = hwr_group_exchange(peer->group, subject->peer, rank);
    if (subject->collective == HWR_COLLECTIVE_SEND ? is_behind(peers.receives, own.sends)
                                                   : is_behind(peers.sends, own.receives)) {
        add_absent(trace, hang, peer);
    }
}

static void add_hang(hwr_trace *trace, const hwr_part_row *const *stuck, size_t count) {
    const hwr_communicator *group = stuck[0]->member ? stuck[0]->member->group : NULL;
    const hwr_part_row *collective = group ? choose_collective(group, stuck, count) : NULL;
    HWR_APPEND(trace, trace->hangs,
               (hwr_hang_row){collective ? collective : stuck[0], .is_known = true});
    if (trace->out_of_memory) {
        return;
    }
    hwr_hang_row *hang = &trace->hangs.items[trace->hangs.count - 1];
    if (collective) {
        check_collective(trace, group, hang);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        check_exchange(trace, stuck[i], hang);
    }
}

// Without every other rank's calls, nothing shows whether it waits in another communicator.
static bool may_wait_unseen(const hwr_member *absent) {
    HWR_EACH_ROW(const hwr_member, own, absent->process->members) {
        if (own->group == absent->group || !own->comm->last.collective) {
            continue;
        }
        int32_t known = 0;
        HWR_EACH_ROW(const hwr_member, member, own->group->members) {
            known += is_exact(member);
        }
        if (known < own->group->ranks && !own->group->was_abandoned) {
            return true;
        }
    }
    return false;
}

// The others could not have got past a collective that it had not entered, so its file is older
// than theirs.
static bool is_stale(const hwr_member *absent, const hwr_trace_subject *stuck) {
    return hwr_needs_every_rank(stuck->collective) &&
           is_behind(absent->comm->enqueued[stuck->collective - 1], (uint32_t)stuck->sequence);
}

static hwr_absence absence_of(const hwr_hang_row *hang, const hwr_member *absent) {
    const hwr_trace_file *file = &absent->process->file;
    double idle_s = (double)hwr_elapsed(file->progress_ns, file->header.updated_ns) / 1e9;
    if (absent->process->is_waiting) {
        return HWR_ABSENT_WAITING;
    }
    if (file->header.ending == HWR_ENDING_EXITED) {
        return HWR_ABSENT_NEVER_ENTERED;
    }
    if (idle_s < HWR_HUNG_AFTER_S || is_stale(absent, &hang->part->part->subject)) {
        return HWR_ABSENT_TRACE_STOPS;
    }
    return may_wait_unseen(absent) ? HWR_ABSENT_WAITING : HWR_ABSENT_NEVER_ENTERED;
}

static int by_absence(const void *left, const void *right) {
    const hwr_absent_row *a = left, *b = right;
    HWR_ORDER(a->absence, b->absence);
    return hwr_by_rank(a, b);
}

static uint32_t group_of(const hwr_part_row *row) {
    return row->member ? row->member->group->number : UINT32_MAX;
}

static int by_group(const void *left, const void *right) {
    const hwr_part_row *const *a = left, *const *b = right;
    HWR_ORDER(group_of(*a), group_of(*b));
    return 0;
}

static int by_group_and_row(const void *left, const void *right) {
    const hwr_part_row *const *a = left, *const *b = right;
    HWR_ORDER(group_of(*a), group_of(*b));
    HWR_ORDER(*a, *b);
    return 0;
}

// A hang that no one is missing from may be the cause of those in which the missing ranks wait.
static int promise_of(const hwr_hang_row *hang) {
    return !hang->absent.count ? 1 : hang->absent.items->absence == HWR_ABSENT_WAITING ? 2 : 0;
}

static int by_promise(const void *left, const void *right) {
    const hwr_hang_row *a = left, *b = right;
    HWR_ORDER(promise_of(a), promise_of(b));
    return by_group(&a->part, &b->part);
}

void hwr_trace_find_hangs(hwr_trace *trace) {
    HWR_ROWS(const hwr_part_row *) stuck = {0};
    HWR_EACH_ROW(const hwr_part_row, row, trace->parts) {
        if (row->idle_s >= HWR_HUNG_AFTER_S) {
            HWR_APPEND(trace, stuck, row);
            if (row->who.process) {
                row->who.process->is_waiting = true;
            }
        }
    }
    HWR_SORT(stuck, by_group_and_row);
    HWR_EACH_RUN(first, length, stuck, by_group) {
        add_hang(trace, &stuck.items[first], length);
    }
    HWR_EACH_ROW(const hwr_communicator, group, trace->groups) {
        if (!group->was_abandoned) {
            find_unmatched_calls(group);
        }
    }
    HWR_EACH_ROW(hwr_hang_row, hang, trace->hangs) {
        HWR_EACH_ROW(hwr_absent_row, row, hang->absent) {
            row->absence = absence_of(hang, row->member);
        }
        HWR_FOLD(hang->absent, by_absence, NULL);
    }
    HWR_SORT(trace->hangs, by_promise);
    free((void *)stuck.items);
}
