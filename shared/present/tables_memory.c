#include "present/tables.h"

static void add_errors(hwr_figures *figures, double count, hwr_verdict tone) {
    hwr_figure_mark(figures, count > 0, tone);
    hwr_figure_number(figures, count);
}

void hwr_tables_add_memory_tests(const hwr_contents *contents, hwr_figures *figures) {
    hwr_figure_begin(figures, HWR_CHART_NONE, "Memory test");
    hwr_figure_header(figures, HWR_VALUES("device", "GiB", "% of all", "GB/s", "rounds", "GiB hot",
                                          "errors", "of those, hot", "ECC corrected"));
    for (size_t i = 0; i < contents->memory_test_count; i++) {
        const hwr_memory_findings *test = &contents->memory_tests[i];
        const double cells[] = {test->tested_gib, test->share_percent, test->gb_per_s, test->rounds,
                                test->hot_tested_gib};
        hwr_figure_word(figures, test->name);
        for (size_t cell = 0; cell < HWR_COUNT_OF(cells); cell++) {
            hwr_figure_number(figures, cells[cell]);
        }
        add_errors(figures, test->errors, HWR_VERDICT_FAULTY);
        add_errors(figures, test->hot_errors, HWR_VERDICT_FAULTY);
        add_errors(figures, test->ecc.corrected, HWR_VERDICT_WARNING);
        hwr_figure_end_row(figures);
    }
    hwr_figure_end(figures, NULL);
}
