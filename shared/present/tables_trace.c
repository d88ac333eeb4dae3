#include "present/tables.h"

#include <math.h>

static void add_size(hwr_figures *figures, double bytes_log2) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    if (isnan(bytes_log2)) {
        hwr_figure_word(figures, NULL);
    } else {
        int exponent = (int)bytes_log2;
        hwr_figure_cell(figures, "%d %s", 1 << (exponent % 10), units[exponent / 10]);
    }
}

static void add_job(hwr_figures *figures, const hwr_traced_job *trace) {
    hwr_figure_begin(figures, HWR_CHART_NONE, "The traced job");
    hwr_figure_header(figures, HWR_VALUES("processes", "ranks", "slowest rank", "trace is whole",
                                          "dropped events"));
    hwr_figure_number(figures, trace->processes);
    hwr_figure_number(figures, trace->ranks);
    hwr_figure_number(figures, trace->slowest_rank);
    hwr_figure_word(figures, trace->is_complete ? "yes" : "no");
    hwr_figure_number(figures, trace->dropped_events);
    hwr_figure_end_row(figures);
    hwr_figure_end(figures, trace->has_verbs ? NULL : "No verbs traffic seen.");
}

static void add_failures(hwr_figures *figures, const hwr_traced_pairs *failures) {
    hwr_figure_begin(figures, HWR_CHART_NONE, "Failed completions");
    hwr_figure_header(figures, HWR_VALUES("rank", "peer", "collective", "error"));
    for (size_t i = 0; i < failures->count; i++) {
        const hwr_traced_pair *failure = &failures->items[i];
        hwr_figure_number(figures, failure->rank);
        hwr_figure_number(figures, failure->peer);
        hwr_figure_word(figures, failure->collective);
        hwr_figure_mark(figures, true, HWR_VERDICT_WARNING);
        hwr_figure_word(figures, failure->error);
        hwr_figure_end_row(figures);
    }
    hwr_figure_end(figures, NULL);
}

static void add_unfinished(hwr_figures *figures, const hwr_traced_pairs *unfinished) {
    hwr_figure_begin(figures, HWR_CHART_NONE, "Unfinished collectives");
    hwr_figure_header(figures, HWR_VALUES("rank", "collective", "waiting for", "idle (s)"));
    for (size_t i = 0; i < unfinished->count; i++) {
        const hwr_traced_pair *waiting = &unfinished->items[i];
        hwr_figure_number(figures, waiting->rank);
        hwr_figure_word(figures, waiting->collective);
        hwr_figure_number(figures, waiting->peer);
        hwr_figure_number(figures, waiting->idle_s);
        hwr_figure_end_row(figures);
    }
    hwr_figure_end(figures, NULL);
}

static void add_collectives(hwr_figures *figures, const hwr_traced_job *trace) {
    hwr_figure_begin(figures, HWR_CHART_NONE, "Collectives");
    hwr_figure_header(figures, HWR_VALUES("collective", "size", "ranks", "algorithm", "protocol",
                                          "count", "time (us)", "bus GB/s"));
    for (size_t i = 0; i < trace->collective_count; i++) {
        const hwr_traced_collective *kind = &trace->collectives[i];
        hwr_figure_word(figures, kind->collective);
        add_size(figures, kind->size_log2);
        hwr_figure_number(figures, kind->ranks);
        hwr_figure_word(figures, kind->algorithm);
        hwr_figure_word(figures, kind->protocol);
        hwr_figure_number(figures, kind->count);
        hwr_figure_number(figures, kind->time_us);
        hwr_figure_number(figures, kind->bus_gb_per_s);
        hwr_figure_end_row(figures);
    }
    hwr_figure_end(figures, "Sizes are rounded to powers of two, and times are scaled to match.");
}

static void add_links(hwr_figures *figures, const hwr_traced_pairs *links) {
    hwr_figure_begin(figures, HWR_CHART_NONE, "Slowest links");
    hwr_figure_header(figures, HWR_VALUES("rank", "peer", "sent", "latency (us)"));
    for (size_t i = 0; i < links->count; i++) {
        const hwr_traced_pair *link = &links->items[i];
        hwr_figure_number(figures, link->rank);
        hwr_figure_number(figures, link->peer);
        add_size(figures, link->sent_log2);
        hwr_figure_mark(figures, link->stands_out, HWR_VERDICT_WARNING);
        hwr_figure_number(figures, link->latency_us);
        hwr_figure_end_row(figures);
    }
    hwr_figure_end(figures, NULL);
}

// Names the ranks of one row or column. The last may have fewer than the others.
static void add_ranks(hwr_figures *figures, const hwr_traced_job *trace, size_t cell) {
    double first = (double)(cell * trace->ranks_per_cell);
    double last = first + trace->ranks_per_cell - 1;
    if (trace->ranks > first) {
        last = fmin(last, trace->ranks - 1);
    }
    hwr_figure_cell(figures, last > first ? "%.0f-%.0f" : "%.0f", first, last);
}

static void add_traffic(hwr_figures *figures, const hwr_traced_job *trace) {
    hwr_figure_begin(figures, HWR_CHART_MATRIX, "Sent over the network, rank by rank (MiB)");
    hwr_figure_word(figures, "from \\ to");
    size_t side = (size_t)cJSON_GetArraySize(trace->sent_log2);
    for (size_t column = 0; column < side; column++) {
        add_ranks(figures, trace, column);
    }
    hwr_figure_end_row(figures);
    for (size_t row = 0; row < side; row++) {
        add_ranks(figures, trace, row);
        for (size_t column = 0; column < side; column++) {
            const cJSON *cell =
                cJSON_GetArrayItem(cJSON_GetArrayItem(trace->sent_log2, (int)row), (int)column);
            int sent_log2 = cell ? (int)cell->valuedouble : 0;
            double mib = ldexp(1, sent_log2 - 20);
            if (sent_log2) {
                hwr_figure_cell(figures, mib < 1 ? "%.2g" : "%.0f", mib);
            } else {
                hwr_figure_word(figures, NULL);
            }
        }
        hwr_figure_end_row(figures);
    }
    hwr_figure_end(figures, "Each is rounded to a power of two.");
}

void hwr_tables_add_trace(const hwr_traced_job *trace, hwr_figures *figures) {
    if (!isnan(trace->processes)) {
        add_job(figures, trace);
        add_failures(figures, &trace->failures);
        add_unfinished(figures, &trace->unfinished);
        add_collectives(figures, trace);
        add_links(figures, &trace->slowest_links);
        add_traffic(figures, trace);
    }
}
