#include "present/figures.h"

#include <math.h>

void hwr_figure_begin(hwr_figures *figures, hwr_chart chart, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    hwr_text_vformat(&figures->title, format, arguments);
    va_end(arguments);
    figures->chart = chart;
}

void hwr_figure_mark(hwr_figures *figures, bool is_so, hwr_verdict tone) {
    hwr_text_add(&figures->cells, &(char){(char)tone}, is_so);
}

void hwr_figure_mark_problem(hwr_figures *figures, hwr_problem_kind kind, const char *device) {
    const hwr_problem *problem = hwr_assessment_find(figures->assessment, kind, device);
    if (problem) {
        hwr_figure_mark(figures, true, hwr_verdict_of(problem->blame));
    }
}

void hwr_figure_cell(hwr_figures *figures, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    hwr_text_vformat(&figures->cells, format, arguments);
    va_end(arguments);
    hwr_text_put(&figures->cells, "\t");
}

void hwr_figure_word(hwr_figures *figures, const char *word) {
    hwr_figure_cell(figures, "%s", word ? word : "-");
}

void hwr_figure_number(hwr_figures *figures, double number) {
    hwr_figure_cell(figures, isnan(number) ? "-" : "%.15g", number);
}

static void put_value(hwr_text *text, const cJSON *value) {
    if (cJSON_IsNumber(value)) {
        hwr_text_format(text, "%.15g", value->valuedouble);
    } else if (cJSON_IsString(value)) {
        hwr_text_put(text, value->valuestring);
    } else if (value && value->child) {
        for (const cJSON *item = value->child; item; item = item->next) {
            put_value(text, item);
            hwr_text_put(text, item->next ? "+" : "");
        }
    } else {
        hwr_text_put(text, !value                 ? "-"
                           : cJSON_IsTrue(value)  ? "yes"
                           : cJSON_IsFalse(value) ? "no"
                                                  : "none");
    }
}

void hwr_figure_value(hwr_figures *figures, const cJSON *value) {
    put_value(&figures->cells, value);
    hwr_text_put(&figures->cells, "\t");
}

void hwr_figure_end_row(hwr_figures *figures) {
    hwr_text_put(&figures->cells, "\n");
}

void hwr_figure_header(hwr_figures *figures, const char *const *cells) {
    for (; *cells; cells++) {
        hwr_figure_cell(figures, "%s", *cells);
    }
    hwr_figure_end_row(figures);
}
