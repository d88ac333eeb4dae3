// Tables, made once for both `show` and the page. The page also draws a chart of some.
// A table's first row is its header, and its first column names the rows.
#pragma once

#include "assess/assessment.h"
#include "present/screen.h"
#include "report/field.h"
#include "json/writer.h"

typedef enum {
    HWR_CHART_NONE,
    HWR_CHART_LINES,   // each further column is a line across the rows, on a log scale
    HWR_CHART_BARS,    // the second column is a bar, and the third the mark that it is set against
    HWR_CHART_MATRIX,  // cells are shaded: numbers by size, and codes by kind
    HWR_CHART_CHANGES, // no chart; but as in a matrix, an empty column means something and stays
} hwr_chart;

// Set `json` for the page or `screen` for a terminal, and zero the rest.
typedef struct {
    hwr_writer *json; // inside a list
    hwr_screen screen;
    const hwr_assessment *assessment; // which a report's tables need
    const char *about;                // the one device of several that the next tables are of
    hwr_chart chart;
    hwr_text title;
    hwr_text cells; // each may start with a tone as a byte, and ends with a tab; a row, with a
                    // newline
} hwr_figures;

void hwr_figure_begin(hwr_figures *figures, hwr_chart chart, const char *format, ...)
    HWR_PRINTF(3, 4);

// Gives the next cell a tone, if `is_so`. The sign of any but OK is a `!`, as well as its colour.
void hwr_figure_mark(hwr_figures *figures, bool is_so, hwr_verdict tone);

// Marks the next cell if the device has the problem.
void hwr_figure_mark_problem(hwr_figures *figures, hwr_problem_kind kind, const char *device);

void hwr_figure_cell(hwr_figures *figures, const char *format, ...) HWR_PRINTF(2, 3);

// NULL and NaN are shown as "-".
void hwr_figure_word(hwr_figures *figures, const char *word);
void hwr_figure_number(hwr_figures *figures, double number);

// A cell of a rebuilt report's number, string, boolean or list of them. NULL is shown as "-".
void hwr_figure_value(hwr_figures *figures, const cJSON *value);

void hwr_figure_end_row(hwr_figures *figures);

// Adds a whole row of `cells`, which ends with NULL.
void hwr_figure_header(hwr_figures *figures, const char *const *cells);

// `note` is a sentence under the table, or NULL. A column with no value is left out, and so
// is a table with none.
void hwr_figure_end(hwr_figures *figures, const char *note);
