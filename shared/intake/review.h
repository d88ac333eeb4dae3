// Everything that one input holds: its reports, the private data around them, and its status.
#pragma once

#include "assess/assessment.h"
#include "intake/marks.h"
#include "report/report.h"

#define HWR_INPUT_MAX_BYTES ((size_t)64 << 20)
#define HWR_MAX_REPORTS 200000

// What a valid report counts for.
typedef enum {
    HWR_STANDING_OWN,
    HWR_STANDING_FROM_ELSEWHERE, // another issue has it first, so it answers nothing
    HWR_STANDING_COPY,           // of an earlier one, perhaps with other fields dropped
    HWR_STANDING_EDITED,         // a pass that has an earlier report's id, and disagrees with it
} hwr_entry_standing;

typedef struct hwr_entry {
    hwr_report report;
    hwr_assessment *assessment; // NULL if no report can be made
    hwr_origin origin;
    size_t line;
    size_t rank; // the index that it would have in the order in which they count
    const struct hwr_entry *answered;           // the latest failure that it answers; or NULL
    char *author;                               // NULL if unknown, as for a quoted report
    char posted_at[sizeof "2026-12-25T10:53Z"]; // empty if unknown
    char made_at[sizeof "2026-12-25T10:53Z"];   // the same; an invalid report may show it too
    char shown_id[HWR_REPORT_ID_SIZE];          // of an invalid report, if it can be made out
    bool is_quoted;
    bool is_by_reporter; // posted by the issue's own author; or the input has no authors
    hwr_entry_standing standing;
    // What the report is judged by: its own assessment, or that of its author's fullest copy.
    const hwr_assessment *weighed;
    size_t weighed_size;
    hwr_text identity; // equal for exact copies, while those are looked for
} hwr_entry;

// One issue, or one plain text.
typedef struct {
    size_t number;     // as in an origin
    char *link;        // NULL unless it is plain
    char *typed_model; // the form's answer as it stands, which may be anything; or NULL
    size_t first_entry, entry_count;
    bool says_could_not_run, declines_listing;
    size_t private_places;
    hwr_status status;
    size_t open_failures;
} hwr_thread;

typedef struct {
    hwr_entry *entries;
    size_t entry_count;
    hwr_thread *threads;
    size_t thread_count;
    hwr_marks marks;
    hwr_findings findings; // about the input as a whole
    size_t issue_count;
    hwr_status status;
    size_t open_failures;
} hwr_review;

// Checks an input's size and encoding, and skips a byte-order mark or a page around it. False, with
// a finding, if it cannot be read.
bool hwr_input_open(const char **bytes, size_t *length, hwr_findings *findings);

// Fills a zeroed review from a whole input.
void hwr_review_read(hwr_review *review, const char *bytes, size_t length);

// Adds one issue as a thread, which has no status yet. A margin that has no report adds none.
void hwr_review_add_issue(hwr_review *review, const hwr_issue *issue);

// Whether there is a report and every report is valid.
bool hwr_review_is_valid(const hwr_review *review);
bool hwr_entries_are_valid(const hwr_review *review, size_t first, size_t count);

// The scan stops at a report that is past a limit, so what follows one is not known to be clean.
bool hwr_review_was_scanned(const hwr_review *review);

// What the report says by itself. It must have an assessment.
hwr_status hwr_entry_status(const hwr_entry *entry);

bool hwr_entry_is_copy_of(const hwr_entry *entry, const hwr_entry *original);

// An unknown author is nobody else.
bool hwr_entries_share_author(const hwr_entry *one, const hwr_entry *other);

void hwr_entry_free(hwr_entry *entry);
void hwr_review_free(hwr_review *review);
