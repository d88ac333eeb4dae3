// The commands that read an input, as pure functions. The command line and the WASM module both
// call these, which is why they give the same bytes.
#pragma once

#include "intake/review.h"
#include "present/screen.h"

typedef struct {
    hwr_drops drops;
    size_t report_number; // from 1; 0 for the last
    bool json;            // `validate --json`
    hwr_style style;      // of `show`
} hwr_choices;

typedef struct {
    int exit_status;
    hwr_text output;   // for stdout
    hwr_text words;    // for stderr
    hwr_text cleaning; // from `sanitize`: what kinds of thing went, for a copy of the page to say
} hwr_answer;

typedef void hwr_command(const hwr_review *review, const hwr_choices *choices, hwr_answer *answer);

hwr_command hwr_command_validate, hwr_command_sanitize, hwr_command_show;

// `show --format prometheus`.
hwr_command hwr_command_metrics;

// Everything that the page draws, as JSON. It holds excerpts of private data, for local eyes.
hwr_command hwr_command_view;

// A format's field table as a JSON Schema (draft 2020-12).
void hwr_schema_write(const hwr_format *format, hwr_text *json);

// Reads the input and runs the command. The caller frees the answer.
hwr_answer hwr_command_run(hwr_command *command, const char *bytes, size_t length,
                           const hwr_choices *choices);

// What `validate` says of a file that cannot be read, so that lines and inputs stay in step.
hwr_answer hwr_answer_for_unreadable(const hwr_choices *choices);

void hwr_answer_free(hwr_answer *answer);

// The entry that `choices` picks, or NULL.
const hwr_entry *hwr_choices_pick(const hwr_choices *choices, const hwr_review *review);

// Picks the report for `sanitize` or `show`, says what became of it, and sets the exit status.
const hwr_entry *hwr_answer_pick_report(const hwr_review *review, const hwr_choices *choices,
                                        hwr_answer *answer);

// Whether the input as a whole could not be read, which is exit status 2.
bool hwr_review_is_unreadable(const hwr_review *review);

// Appends one line for each finding. `with_actions` says what sanitizing did, not the severity.
void hwr_findings_put(hwr_text *words, const hwr_review *review, const hwr_entry *entry,
                      bool with_actions);
