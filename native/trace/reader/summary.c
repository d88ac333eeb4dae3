// Drafts the report's `trace` group, which then leaves through the rebuild like the rest.
#include "report/draft.h"
#include "trace/reader/words.h"

#include <math.h>

static double exponent(double bytes) {
    return bytes >= 1 ? fmin(round(log2(bytes)), 63) : NAN;
}

// A rank of a smaller communicator would be taken for another.
static double number_of(hwr_who who) {
    return who.rank.group_plus_1 ? NAN : (double)who.rank.rank;
}

static void draft_count(hwr_node node, const char *key, double count) {
    hwr_draft_number(node, key, fmin(count, 9.99e9));
}

static void draft_verbs(const hwr_trace_counts *counts, hwr_node node) {
    draft_count(node, "sends", (double)counts->events[HWR_TRACE_POST_SEND - 1]);
    draft_count(node, "receives", (double)counts->events[HWR_TRACE_POST_RECEIVE - 1]);
    draft_count(node, "completions", (double)counts->events[HWR_TRACE_COMPLETION - 1]);
    draft_count(node, "errors", (double)counts->errors);
    draft_count(node, "unattributed",
                (double)counts->unattributed_posts + (double)counts->unattributed_completions);
}

static void draft_collectives(const hwr_trace *trace, hwr_node list) {
    for (size_t i = 0; i < trace->kinds.count && i < HWR_SUMMARY_COLLECTIVES; i++) {
        const hwr_kind_row *kind = &trace->kinds.items[i];
        int size_log2 = kind->size_log2_plus_1 - 1;
        // The true time, with the bandwidth, would give the exact size back.
        double time_ns = kind->timed_bytes > 0 ? ldexp(kind->time_ns / kind->timed_bytes, size_log2)
                         : kind->timed > 0     ? kind->time_ns / kind->timed
                                               : NAN;
        hwr_node node = hwr_draft_open(list, NULL);
        hwr_draft_term(node, "collective", kind->collective);
        hwr_draft_number(node, "ranks", kind->ranks);
        hwr_draft_number(node, "size_log2", size_log2);
        hwr_draft_term(node, "algorithm", kind->algorithm);
        hwr_draft_term(node, "protocol", kind->protocol);
        draft_count(node, "count", kind->count);
        hwr_draft_number(node, "time_us", time_ns / 1e3);
        hwr_draft_number(node, "bus_gb_per_s", hwr_kind_bus_gb_per_s(kind));
    }
}

static bool is_in_world(const hwr_link_row *link) {
    return number_of(link->who) >= 0 && number_of(link->peer) >= 0;
}

static void draft_links(const hwr_trace *trace, hwr_node list) {
    for (size_t i = 0, written = 0; i < trace->links.count && written < HWR_SUMMARY_LINKS; i++) {
        const hwr_link_row *link = &trace->links.items[i];
        if (link->timed > 0 && is_in_world(link)) {
            hwr_node node = hwr_draft_open(list, NULL);
            hwr_draft_number(node, "rank", number_of(link->who));
            hwr_draft_number(node, "peer", number_of(link->peer));
            hwr_draft_number(node, "sent_log2", exponent(link->sent_bytes));
            hwr_draft_number(node, "latency_us",
                             fmin(fmax(link->latency_ns / link->timed / 1e3, 0.01), 9.99e9));
            if (link->is_slow) {
                hwr_draft_bool(node, "stands_out", true);
            }
            written++;
        }
    }
}

static void draft_place(hwr_node node, hwr_who who, hwr_who peer,
                        const hwr_trace_subject *subject) {
    hwr_draft_number(node, "rank", number_of(who));
    hwr_draft_number(node, "peer", number_of(peer));
    hwr_draft_term(node, "collective", subject->collective);
}

static void draft_failures(const hwr_trace *trace, hwr_node list) {
    for (size_t i = 0, written = 0; i < trace->failures.count && written < HWR_SUMMARY_FAILURES;
         i++) {
        const hwr_failure_row *row = &trace->failures.items[i];
        if (!row->failure->is_post) {
            hwr_node node = hwr_draft_open(list, NULL);
            hwr_draft_string(node, "error", hwr_completion_error_name(row->failure->status));
            draft_place(node, row->who, row->peer, &row->failure->subject);
            written++;
        }
    }
}

static void draft_unfinished(const hwr_trace *trace, hwr_node list) {
    for (size_t i = 0, written = 0; i < trace->parts.count && written < HWR_SUMMARY_UNFINISHED;
         i++) {
        const hwr_part_row *row = &trace->parts.items[i];
        if (row->is_first && row->part->subject.collective) {
            hwr_node node = hwr_draft_open(list, NULL);
            draft_place(node, row->who, row->peer, &row->part->subject);
            hwr_draft_number(node, "idle_s", row->idle_s);
            written++;
        }
    }
}

static void draft_by_rank(const hwr_trace *trace, hwr_node node) {
    // A power of two, so that cells tend to be whole nodes.
    int32_t per_cell = 1;
    while (per_cell * HWR_SUMMARY_SIDE < trace->size) {
        per_cell *= 2;
    }
    double sent[HWR_SUMMARY_SIDE][HWR_SUMMARY_SIDE] = {0};
    bool has_any = false;
    for (size_t i = 0; i < trace->links.count; i++) {
        const hwr_link_row *link = &trace->links.items[i];
        if (link->sent_bytes > 0 && is_in_world(link)) {
            sent[link->who.rank.rank / per_cell][link->peer.rank.rank / per_cell] +=
                link->sent_bytes;
            has_any = true;
        }
    }
    if (!has_any) {
        return;
    }
    hwr_draft_number(node, "ranks_per_cell", per_cell);
    hwr_node matrix = hwr_draft_open(node, "sent_log2");
    for (int32_t row = 0; row * per_cell < trace->size; row++) {
        hwr_node cells = hwr_draft_open(matrix, NULL);
        for (int32_t column = 0; column * per_cell < trace->size; column++) {
            double bytes = sent[row][column];
            hwr_draft_number(cells, NULL, bytes > 0 ? fmax(exponent(bytes), 1) : 0);
        }
    }
}

// A report has no room for "perhaps", so these two name a rank only if it stands alone.
static double slowest_rank(const hwr_trace *trace) {
    const hwr_rank_row *row = trace->late_ranks.items;
    return trace->late_ranks.count == 1 && !row->may_be_held_up ? number_of(row->who) : NAN;
}

static double absent_rank(const hwr_trace *trace) {
    const hwr_absent_row *found = NULL;
    HWR_EACH_ROW(const hwr_hang_row, hang, trace->hangs) {
        HWR_EACH_ROW(const hwr_absent_row, row, hang->absent) {
            if (row->absence == HWR_ABSENT_WAITING || hwr_may_be_pause(hang->part)) {
                continue;
            }
            if (found && hwr_by_rank(found, row) != 0) {
                return NAN;
            }
            found = row;
        }
    }
    return found && found->absence == HWR_ABSENT_NEVER_ENTERED ? number_of(found->who) : NAN;
}

void hwr_trace_summarize(const hwr_trace *trace, hwr_node report) {
    hwr_node node = hwr_draft_open(report, "trace");
    hwr_draft_number(node, "processes", (double)trace->processes.count);
    hwr_draft_number(node, "ranks", trace->size);
    hwr_draft_bool(node, "complete", trace->is_complete);
    draft_count(node, "dropped_events", (double)trace->counts.dropped);
    hwr_draft_number(node, "slowest_rank", slowest_rank(trace));
    hwr_draft_number(node, "absent_rank", absent_rank(trace));
    if (hwr_trace_has_traffic(trace)) {
        draft_verbs(&trace->counts, hwr_draft_open(node, "verbs"));
    }
    draft_collectives(trace, hwr_draft_open(node, "collectives"));
    draft_links(trace, hwr_draft_open(node, "slowest_links"));
    draft_failures(trace, hwr_draft_open(node, "failures"));
    draft_unfinished(trace, hwr_draft_open(node, "unfinished"));
    draft_by_rank(trace, hwr_draft_open(node, "by_rank"));
}
