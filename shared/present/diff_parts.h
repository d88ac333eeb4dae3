// The rows of `diff`: fields as the field table has them, and figures within their spreads.
#pragma once

#include "present/figures.h"
#include "report/report.h"

typedef struct {
    hwr_figures *figures;     // with a table begun
    hwr_diff_section section; // of that table
    size_t count;
} hwr_changes;

void hwr_diff_fields(hwr_changes *changes, const hwr_report *old, const hwr_report *new);
void hwr_diff_thresholds(hwr_changes *changes, const hwr_contents *old, const hwr_contents *new);
void hwr_diff_figures(hwr_changes *changes, const hwr_contents *old, const hwr_contents *new);

// A row is named by what holds the value and by its key, such as "cuda:1 result".
void hwr_change_begin(hwr_changes *changes, const char *owner, const char *key);

// Adds a row if they differ, and returns whether they do. Either may be NULL.
bool hwr_diff_words(hwr_changes *changes, const char *owner, const char *key, const char *old,
                    const char *new);
