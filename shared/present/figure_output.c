// Turns a finished table into lines for a terminal, or into JSON for the page.
#include "present/figures.h"

#include <string.h>

// Columns past this many are never left out, and not lined up.
#define MAX_COLUMNS 80

typedef struct {
    const char *text;
    int length;
    hwr_verdict tone;
    size_t row, column;
    bool ends_row;
    const char *next;
} cell;

// Moves a zeroed cell, whose `next` is a table's start, through the table.
static bool step(cell *c) {
    const char *at = c->next;
    if (!*at) {
        return false;
    }
    c->row += c->ends_row;
    c->column = c->text && !c->ends_row ? c->column + 1 : 0;
    c->tone = HWR_VERDICT_NONE;
    for (; *at > 0 && *at < HWR_VERDICT_END; at++) { // of several marks, the first counts
        c->tone = c->tone ? c->tone : (hwr_verdict)*at;
    }
    c->text = at;
    c->length = (int)strcspn(at, "\t");
    c->ends_row = at[c->length + 1] == '\n';
    c->next = at + c->length + 1 + c->ends_row;
    return true;
}

static bool stands_out(const cell *c) {
    return c->tone && c->tone != HWR_VERDICT_OK;
}

typedef struct {
    bool is_shown[MAX_COLUMNS], has_values;
    int widths[MAX_COLUMNS];
} layout;

static layout lay_out(const char *cells, hwr_chart chart) {
    layout columns = {0};
    bool keeps_all = chart == HWR_CHART_MATRIX || chart == HWR_CHART_CHANGES;
    for (cell c = {.next = cells}; step(&c);) {
        bool has_value = c.row && (keeps_all || c.length != 1 || *c.text != '-');
        int length = c.length + stands_out(&c);
        columns.has_values |= has_value && c.column;
        if (c.column < MAX_COLUMNS) {
            columns.is_shown[c.column] |= has_value || !c.column;
            columns.widths[c.column] =
                length > columns.widths[c.column] ? length : columns.widths[c.column];
        }
    }
    return columns;
}

static bool is_shown(const layout *columns, const cell *c) {
    return c->column >= MAX_COLUMNS || columns->is_shown[c->column];
}

static void put_table(hwr_screen screen, const char *cells, const layout *columns) {
    int padding = 0;
    for (cell c = {.next = cells}; step(&c);) {
        if (is_shown(columns, &c)) {
            hwr_text_format(screen.text, "  %*s", c.column && padding > 0 ? padding : 0, "");
            hwr_screen_paint(screen, c.tone, c.text, (size_t)c.length);
            hwr_text_put(screen.text, stands_out(&c) ? "!" : "");
            padding = columns->widths[c.column % MAX_COLUMNS] - c.length - stands_out(&c);
        }
        hwr_text_put(screen.text, c.ends_row ? "\n" : "");
    }
}

static void write_table(hwr_writer *json, const char *cells, const layout *columns) {
    hwr_write_open(json, "rows", '[');
    for (cell c = {.next = cells}; step(&c);) {
        if (!c.column) {
            hwr_write_open(json, NULL, '[');
        }
        if (is_shown(columns, &c)) {
            hwr_write_open(json, NULL, '{');
            hwr_write_bytes(json, "text", c.text, (size_t)c.length);
            hwr_write_term(json, "tone", hwr_severity_names, c.tone);
            hwr_write_close(json, '}');
        }
        if (c.ends_row) {
            hwr_write_close(json, ']');
        }
    }
    hwr_write_close(json, ']');
}

void hwr_figure_end(hwr_figures *figures, const char *note) {
    static const char *const charts[] = {"none", "lines", "bars", "matrix", "none"};
    const char *title = hwr_text_string(&figures->title);
    hwr_text *output = figures->json ? figures->json->text : figures->screen.text;
    output->failed |= figures->title.failed || figures->cells.failed;
    const char *cells = output->failed ? "" : hwr_text_string(&figures->cells);
    layout columns = lay_out(cells, figures->chart);
    if (columns.has_values && figures->json) {
        bool has_marks = figures->chart == HWR_CHART_BARS && columns.is_shown[2];
        hwr_write_open(figures->json, NULL, '{');
        hwr_write_string(figures->json, "title", title);
        hwr_write_string(figures->json, "chart",
                         has_marks ? "marked bars" : charts[figures->chart]);
        hwr_write_string(figures->json, "note", note ? note : "");
        hwr_write_string(figures->json, "about", figures->about ? figures->about : "");
        write_table(figures->json, cells, &columns);
        hwr_write_close(figures->json, '}');
    } else if (columns.has_values) {
        hwr_text_format(output, "\n%s\n", title);
        put_table(figures->screen, cells, &columns);
        hwr_screen_wrap(figures->screen, HWR_VERDICT_NONE, note ? note : "", 2, 2);
    }
    hwr_text_free(&figures->title);
    hwr_text_free(&figures->cells);
}
