#include "present/tables.h"
#include "json/strict.h"

#include <math.h>
#include <string.h>

static void add_cell(hwr_figures *figures, const cJSON *row, const char *key) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    const cJSON *value = hwr_json_member(row, key);
    bool is_slow =
        strcmp(key, "latency_us") == 0 && cJSON_IsTrue(hwr_json_member(row, "stands_out"));
    hwr_figure_mark(figures, is_slow || strcmp(key, "error") == 0, HWR_VERDICT_WARNING);
    if (value && strstr(key, "_log2")) {
        int exponent = (int)value->valuedouble;
        hwr_figure_cell(figures, "%d %s", 1 << (exponent % 10), units[exponent / 10]);
    } else {
        hwr_figure_value(figures, value);
    }
}

static void add_row(hwr_figures *figures, const cJSON *row, hwr_names keys) {
    for (; *keys; keys++) {
        add_cell(figures, row, *keys);
    }
    hwr_figure_end_row(figures);
}

static void add_rows(hwr_figures *figures, const cJSON *rows, hwr_names keys) {
    for (const cJSON *row = rows ? rows->child : NULL; row; row = row->next) {
        add_row(figures, row, keys);
    }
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
    const cJSON *job = trace->fields;
    if (!job) {
        return;
    }
    hwr_figure_begin(figures, HWR_CHART_NONE, "The traced job");
    hwr_figure_header(figures, HWR_VALUES("processes", "ranks", "slowest rank", "trace is whole",
                                          "dropped events"));
    add_row(figures, job,
            HWR_VALUES("processes", "ranks", "slowest_rank", "complete", "dropped_events"));
    hwr_figure_end(figures, hwr_json_member(job, "verbs") ? NULL : "No verbs traffic seen.");

    hwr_figure_begin(figures, HWR_CHART_NONE, "Failed completions");
    hwr_figure_header(figures, HWR_VALUES("rank", "peer", "collective", "error"));
    add_rows(figures, trace->failures, HWR_VALUES("rank", "peer", "collective", "error"));
    hwr_figure_end(figures, NULL);

    hwr_figure_begin(figures, HWR_CHART_NONE, "Unfinished collectives");
    hwr_figure_header(figures, HWR_VALUES("rank", "collective", "waiting for", "idle (s)"));
    add_rows(figures, trace->unfinished, HWR_VALUES("rank", "collective", "peer", "idle_s"));
    hwr_figure_end(figures, NULL);

    hwr_figure_begin(figures, HWR_CHART_NONE, "Collectives");
    hwr_figure_header(figures, HWR_VALUES("collective", "size", "ranks", "algorithm", "protocol",
                                          "count", "time (us)", "bus GB/s"));
    add_rows(figures, hwr_json_member(job, "collectives"),
             HWR_VALUES("collective", "size_log2", "ranks", "algorithm", "protocol", "count",
                        "time_us", "bus_gb_per_s"));
    hwr_figure_end(figures, "Sizes are rounded to powers of two, and times are scaled to match.");

    hwr_figure_begin(figures, HWR_CHART_NONE, "Slowest links");
    hwr_figure_header(figures, HWR_VALUES("rank", "peer", "sent", "latency (us)"));
    add_rows(figures, hwr_json_member(job, "slowest_links"),
             HWR_VALUES("rank", "peer", "sent_log2", "latency_us"));
    hwr_figure_end(figures, NULL);

    add_traffic(figures, trace);
}
