// `summarize`: a compatibility table that is fit to publish, gathered from many inputs.
#pragma once

#include "compatibility/row.h"
#include "present/commands.h"

// Zeroed, it is empty. It keeps rows, and no report, so its memory follows their number.
typedef struct {
    hwr_table_rows rows;
    hwr_marked_issues marked;
    hwr_text words; // what was left out, by link, or else by the input's name
    size_t left_out, without_report;
    bool has_text;      // whether any input held more than white space
    bool met_limit;     // and so lacks some input, which the exit status must show
    int exit_status;    // once it is not OK, no table is made
    int members_status; // the worst of a folder's files, which counts if none could be read
} hwr_table;

// `name` is for `words` alone.
void hwr_table_add_input(hwr_table *table, const char *name, const char *bytes, size_t length);

// The same for a file in a folder, whose faults cost only itself. `bytes` is NULL if it is
// unreadable.
void hwr_table_add_member(hwr_table *table, const char *name, const char *bytes, size_t length);

// The maintainer's own file, and the only source of the status independently_reproduced.
void hwr_table_add_evidence(hwr_table *table, const char *name, const char *bytes, size_t length);

// Writes the table if one can be made, and frees it. The caller frees the answer.
hwr_answer hwr_table_finish(hwr_table *table, hwr_table_form form);

void hwr_table_free(hwr_table *table);
