// How `trace show` begins: a failure, then a hang, then slowness, each with its host.
#include "trace/reader/merge.h"
#include "trace/reader/words.h"

static void put_more(hwr_text *text, size_t count, size_t most, const char *what) {
    if (count > most) {
        hwr_text_format(text, "  --all shows %zu more %s.\n", count - most, what);
    }
}

static void print_failure(const hwr_trace *trace, hwr_text *text) {
    const hwr_failure_row *row = trace->failures.items;
    const hwr_trace_failure *failure = row->failure;
    hwr_text_format(text, "Failure: %s had %s in %s", hwr_phrase_who(row->who).text,
                    failure->is_post ? "a post refused"
                                     : hwr_completion_error_name(failure->status),
                    hwr_phrase_collective(row->who.process, &failure->subject).text);
    if (row->peer.rank.rank != HWR_NO_RANK) {
        hwr_text_format(text, ",\n  on its link with %s", hwr_phrase_who(row->peer).text);
    }
    hwr_text_put(text, trace->failures.count > 1 ? ". More failures are listed below.\n" : ".\n");
    if (!failure->is_post && failure->status == HWR_STATUS_RETRIES_EXCEEDED) {
        hwr_text_put(text, "  A peer that has died gives this error too, so read its log first.\n");
    }
}

static const char *absence_words(const hwr_absent_row *row) {
    if (row->absence == HWR_ABSENT_WAITING) {
        return "has not entered it, but may itself wait for another rank";
    }
    if (row->absence == HWR_ABSENT_TRACE_STOPS) {
        return "had not entered it where its trace stops. It may have been busy or killed, or its "
               "file copied sooner";
    }
    return row->member->process->file.header.ending == HWR_ENDING_EXITED
               ? "never entered it, and has exited"
               : "never entered it";
}

static void print_hang(const hwr_hang_row *hang, size_t most, hwr_text *text) {
    const hwr_part_row *stuck = hang->part;
    hwr_text_format(text, "%s: no progress for %.1f s in %s, where %s waits.\n",
                    hwr_may_be_pause(stuck) ? "Hang or pause" : "Hang", stuck->idle_s,
                    hwr_phrase_collective(stuck->holder.process, &stuck->part->subject).text,
                    hwr_phrase_who(stuck->who).text);
    for (size_t i = 0; i < hang->absent.count && i < most; i++) {
        const hwr_absent_row *row = &hang->absent.items[i];
        hwr_text_format(text, "  %s %s.\n", hwr_phrase_who(row->who).text, absence_words(row));
    }
    put_more(text, hang->absent.count, most, "ranks");
    if (!hang->is_known) {
        hwr_text_format(text, "  Cannot tell whether every %srank entered it.\n",
                        hang->absent.count ? "other " : "");
    } else if (!hang->absent.count) {
        hwr_text_put(text, "  Every rank has enqueued it, so none is named.\n");
    }
}

static void print_hangs(const hwr_trace *trace, size_t most, hwr_text *text) {
    for (size_t i = 0; i < trace->hangs.count && i < most; i++) {
        print_hang(&trace->hangs.items[i], most, text);
    }
    put_more(text, trace->hangs.count, most, "hangs");
    if (trace->hangs.count && hwr_may_be_pause(trace->hangs.items->part)) {
        hwr_text_put(
            text,
            "  A long step, a checkpoint or a compilation can pause a job for this long too.\n");
    }
}

static bool spans_stages(const hwr_trace *trace) {
    HWR_EACH_ROW(const hwr_communicator, group, trace->groups) {
        if (group->spans_stages) {
            return true;
        }
    }
    return false;
}

static void print_late_ranks(const hwr_trace *trace, size_t most, hwr_text *text) {
    for (size_t i = 0; i < trace->late_ranks.count && i < most; i++) {
        const hwr_rank_row *row = &trace->late_ranks.items[i];
        const hwr_trace_header *header = &row->who.process->file.header;
        hwr_phrase late = hwr_phrase_time(row->late_ns / row->late_count);
        if (!row->may_be_held_up) {
            hwr_text_format(
                text,
                "%s rank: %s. The others wait %s for it in each collective. It is pid %u on %s.\n",
                i ? "Slow" : "Slowest", hwr_phrase_rank(row->who.rank).text, late.text, header->pid,
                header->host);
            continue;
        }
        hwr_text_format(text, "%s  %s comes %s late", i ? "" : "Slowest rank: cannot tell.\n",
                        hwr_phrase_who(row->who).text, late.text);
        if (row->is_late_at_times) {
            hwr_text_format(
                text,
                " to %.0f of the collectives. It may be slow once in each step, or have "
                "work of its own.\n",
                row->late_count);
        } else {
            hwr_text_put(text, ", but may itself wait for another rank, or have more to do.\n");
        }
    }
    put_more(text, trace->late_ranks.count, most, "late ranks");
}

static bool has_uncompared_work(const hwr_trace *trace) {
    HWR_EACH_ROW(const hwr_kind_row, kind, trace->kinds) {
        if (!hwr_needs_every_rank(kind->collective) && kind->count >= HWR_FEWEST_TIMES) {
            return true;
        }
    }
    return false;
}

static void print_no_late_rank(const hwr_trace *trace, hwr_text *text) {
    if (!trace->ranks.count) {
        hwr_text_put(
            text,
            "Slowest rank: cannot tell. No two ranks have enough times that can be compared.\n");
    } else if (trace->ranks.count < (size_t)trace->size || !trace->size) {
        hwr_text_format(text, "Slowest rank: none stands out among the %zu that can be compared.\n",
                        trace->ranks.count);
    } else {
        hwr_text_put(text, "Slowest rank: none stands out.\n");
    }
    if (spans_stages(trace)) {
        hwr_text_put(text, "  The stages of a pipeline are not compared with one another.\n");
    } else if (trace->ranks.count < trace->processes.count &&
               !trace->counts.events[HWR_TRACE_KERNEL_PART - 1]) {
        hwr_text_put(text, "  Record for longer, or with `--kernels`, which times every rank.\n");
    }
    if (trace->ranks.count && has_uncompared_work(trace)) {
        hwr_text_put(text,
                     "  Cannot tell if one is late before a send, a receive, an all-to-all or a "
                     "broadcast.\n");
    }
}

static void print_slow_links(const hwr_trace *trace, size_t most, hwr_text *text) {
    for (size_t i = 0; i < trace->slow_links.count && i < most; i++) {
        const hwr_slow_link_row *link = &trace->slow_links.items[i];
        hwr_text_format(
            text,
            "%s link: rank %s to rank %s, %s a send; the median is %s. It runs from %s to %s.\n",
            i ? "Slow" : "Slowest", hwr_phrase_rank(link->who.rank).text,
            hwr_phrase_rank(link->peer.rank).text, hwr_phrase_time(link->latency_ns).text,
            hwr_phrase_time(link->others_ns).text, link->who.process->file.header.host,
            link->peer.process ? link->peer.process->file.header.host
                               : "a host that left no trace");
    }
    put_more(text, trace->slow_links.count, most, "slow links");
    if (!trace->slow_links.count && hwr_trace_has_traffic(trace)) {
        hwr_text_put(text, trace->has_compared_links ? "Slowest link: none stands out.\n"
                                                     : "Slowest link: cannot tell. No two links "
                                                       "have enough sends that can be compared.\n");
    }
}

void hwr_trace_print_conclusion(const hwr_trace *trace, size_t most_rows, hwr_text *text) {
    if (trace->failures.count) {
        print_failure(trace, text);
    }
    print_hangs(trace, most_rows, text);
    if (!trace->kinds.count) {
        hwr_text_put(text,
                     trace->members.count
                         ? "No collectives were seen, although NCCL loaded the plugin.\n"
                         : "No collectives were seen: the plugin needs NCCL 2.27 or later.\n");
    } else if (!trace->failures.count && !trace->hangs.count) {
        hwr_text_put(text, trace->is_complete
                               ? "No failure or hang was seen.\n"
                               : "No failure or hang was seen so far. A hang over NVLink or SHARP "
                                 "shows only with `record --kernels`.\n");
    }
    if (trace->late_ranks.count) {
        print_late_ranks(trace, most_rows, text);
    } else if (trace->kinds.count) {
        print_no_late_rank(trace, text);
    }
    print_slow_links(trace, most_rows, text);
}
