// `trace show`: its outline, and its tables.
#include "present/figures.h"
#include "trace/reader/words.h"

#include <inttypes.h>
#include <math.h>

#define MOST_ROWS 64

static double mean(double sum, double count) {
    return count > 0 ? sum / count : NAN;
}

static void end_table(hwr_figures *table, size_t count, size_t most, const char *note) {
    hwr_figure_end(table, count > most
                              ? hwr_phrase_of("--all shows %zu more rows.", count - most).text
                              : note);
}

static void print_kinds(const hwr_trace *trace, size_t most, hwr_figures *table) {
    hwr_figure_begin(table, HWR_CHART_NONE, "Collectives, most time first");
    hwr_figure_header(table, HWR_VALUES("collective", "size", "ranks", "algorithm", "protocol",
                                        "count", "mean", "longest", "bus GB/s"));
    bool has_untimed = false;
    for (size_t i = 0; i < trace->kinds.count && i < most; i++) {
        const hwr_kind_row *kind = &trace->kinds.items[i];
        double bytes = hwr_kind_bytes(kind);
        double speed = hwr_kind_bus_gb_per_s(kind);
        hwr_figure_word(table, hwr_term_name(hwr_collective_names, kind->collective));
        hwr_figure_word(table, isnan(bytes) ? NULL : hwr_phrase_bytes(bytes).text);
        hwr_figure_word(table, kind->ranks ? hwr_phrase_of("%d", kind->ranks).text : NULL);
        hwr_figure_word(table, hwr_term_name(hwr_algorithm_names, kind->algorithm));
        hwr_figure_word(table, hwr_term_name(hwr_protocol_names, kind->protocol));
        hwr_figure_cell(table, "%.0f", kind->count);
        hwr_figure_word(table, hwr_phrase_time(mean(kind->time_ns, kind->timed)).text);
        hwr_figure_word(table, hwr_phrase_time(kind->timed > 0 ? kind->longest_ns : NAN).text);
        hwr_figure_word(table, isnan(speed) ? NULL : hwr_phrase_of("%.4g", speed).text);
        hwr_figure_end_row(table);
        has_untimed |= kind->timed == 0;
    }
    end_table(
        table, trace->kinds.count, most,
        has_untimed
            ? "One that sends nothing over the network has a time only with `record --kernels`."
            : NULL);
}

static void print_ranks(const hwr_trace *trace, size_t most, hwr_figures *table) {
    hwr_figure_begin(table, HWR_CHART_NONE, "Time in the collectives that need every rank");
    hwr_figure_header(table, HWR_VALUES("rank", "count", "median", "the others' median"));
    for (size_t i = 0; i < trace->ranks.count && i < most; i++) {
        const hwr_rank_row *row = &trace->ranks.items[i];
        hwr_figure_word(table, hwr_phrase_rank(row->who.rank).text);
        hwr_figure_cell(table, "%.0f", row->count);
        hwr_figure_word(table, hwr_phrase_time(mean(row->time_ns, row->count)).text);
        hwr_figure_word(table, hwr_phrase_time(mean(row->others_ns, row->count)).text);
        hwr_figure_end_row(table);
    }
    end_table(table, trace->ranks.count, most, "The rank that comes last waits least.");
}

static void print_links(const hwr_trace *trace, size_t most, hwr_figures *table) {
    bool has_traffic = hwr_trace_has_traffic(trace);
    hwr_figure_begin(table, HWR_CHART_NONE, has_traffic ? "Peers, slowest first" : "Peers");
    hwr_figure_header(table,
                      HWR_VALUES("rank", "peer", "sent", "received", has_traffic ? "posts" : NULL,
                                 "completions", "mean latency", "longest", "errors"));
    for (size_t i = 0; i < trace->links.count && i < most; i++) {
        const hwr_link_row *link = &trace->links.items[i];
        hwr_figure_word(table, hwr_phrase_rank(link->who.rank).text);
        hwr_figure_word(table, hwr_phrase_rank(link->peer.rank).text);
        hwr_figure_word(table, hwr_phrase_bytes(link->sent_bytes).text);
        hwr_figure_word(table, hwr_phrase_bytes(link->received_bytes).text);
        if (has_traffic) {
            hwr_figure_cell(table, "%.0f", link->posts);
            hwr_figure_cell(table, "%.0f", link->completions);
            hwr_figure_word(table, hwr_phrase_time(mean(link->latency_ns, link->timed)).text);
            hwr_figure_word(table, hwr_phrase_time(link->timed > 0 ? link->longest_ns : NAN).text);
            hwr_figure_cell(table, "%.0f", link->errors);
        }
        hwr_figure_end_row(table);
    }
    end_table(table, trace->links.count, most, NULL);
}

static void print_count(hwr_figures *table, const char *name, uint64_t count) {
    hwr_figure_word(table, name);
    hwr_figure_cell(table, "%" PRIu64, count);
    hwr_figure_end_row(table);
}

static bool spans_hosts(const hwr_trace *trace) {
    HWR_EACH_ROW(const hwr_member, member, trace->members) {
        if (member->comm->nodes > 1) {
            return true;
        }
    }
    return false;
}

static void print_verbs(const hwr_trace *trace, hwr_figures *table) {
    const hwr_trace_counts *counts = &trace->counts;
    if (!hwr_trace_has_traffic(trace)) {
        hwr_text_put(table->screen.text,
                     "\nInfiniBand: no verbs traffic seen. The shim cannot see NVLink, sockets, an "
                     "external net\nplugin, EFA or GPU-initiated networking.\n");
        if (!counts->events[HWR_TRACE_DEVICE_OPEN - 1] && spans_hosts(trace)) {
            hwr_text_put(table->screen.text,
                         "No device was opened through the shim. If the job does use InfiniBand or "
                         "RoCE, it went\nround the shim: record it again with --preload.\n");
        }
        return;
    }
    hwr_figure_begin(table, HWR_CHART_NONE, "Verbs");
    hwr_figure_header(table, HWR_VALUES("event", "count"));
    for (unsigned kind = HWR_TRACE_DEVICE_OPEN; kind <= HWR_TRACE_COMPLETION; kind++) {
        print_count(table, hwr_term_name(hwr_trace_event_names, kind), counts->events[kind - 1]);
    }
    print_count(table, "empty polls", counts->empty_polls);
    print_count(table, "errors", counts->errors);
    print_count(table, "unattributed posts", counts->unattributed_posts);
    print_count(table, "unattributed completions", counts->unattributed_completions);
    if (counts->forwarded) {
        print_count(table, "posts and completions for another process", counts->forwarded);
    }
    hwr_figure_end(table, NULL);
}

static void print_job(const hwr_trace *trace, size_t most, hwr_text *text) {
    hwr_trace_print_conclusion(trace, most / 8, text);
    hwr_text_format(
        text, "\nProcesses: %zu. Ranks: %s. Communicators: %zu.\n", trace->processes.count,
        trace->size ? hwr_phrase_of("%d", trace->size).text : "unknown", trace->groups.count);
    hwr_trace_print_notes(trace, text);
    hwr_trace_print_trouble(trace, most, text);
    hwr_figures table = {.screen.text = text};
    print_kinds(trace, most, &table);
    print_ranks(trace, most, &table);
    print_links(trace, most, &table);
    print_verbs(trace, &table);
}

void hwr_traces_print(const hwr_traces *traces, bool is_unabridged, hwr_text *text) {
    hwr_traces_print_notes(traces, text);
    for (size_t i = 0; i < traces->jobs.count; i++) {
        if (traces->jobs.count > 1) {
            hwr_text_format(text, "\nJob %zu of %zu, in the order that they started\n", i + 1,
                            traces->jobs.count);
        }
        print_job(&traces->jobs.items[i], is_unabridged ? SIZE_MAX : MOST_ROWS, text);
    }
    hwr_text_put(text, "\nThis trace is for local eyes: do not publish it. `run --include-trace` "
                       "gives a summary.\n");
}
