// Unwraps GitHub's JSON: what `gh issue` and `gh api` print, and an Actions event file.
#pragma once

#include "json/strict.h"

#include <stdint.h>

typedef enum { HWR_PART_TEXT = 1, HWR_PART_TITLE, HWR_PART_BODY, HWR_PART_COMMENT } hwr_part_kind;

// Where a text stands in the input. Issues and comments count from 1; 0 means none.
typedef struct {
    hwr_part_kind kind;
    size_t issue, comment;
} hwr_origin;

static inline bool hwr_origins_are_one_post(hwr_origin one, hwr_origin other) {
    return one.kind == other.kind && one.comment == other.comment;
}

typedef struct {
    hwr_origin origin;
    const char *text;
    size_t length;
    const char *author;           // NULL if unknown
    const char *posted_at;        // as the export has it, or NULL
    bool is_by_another;           // than the issue's author, or not known to be by them
    bool is_hidden;               // by a maintainer; anyone can still unfold it
    const char *report_start;     // the brace that opens it, if the whole text is one report
    bool is_broken_export;        // then its escaped reports are no damage of their own
    size_t lines_before;          // in the input, for text that stands around GitHub's JSON
    const uint32_t *line_numbers; // that its lines had before they were regrouped; may be NULL
} hwr_part;

// The number in the input of a line of the part's text. 0 stays 0.
static inline size_t hwr_part_line(const hwr_part *part, size_t line) {
    return line ? part->lines_before + (part->line_numbers ? part->line_numbers[line - 1] : line)
                : 0;
}

// An issue, or plain text as an issue of one part. It is borrowed for the length of the visit.
typedef struct {
    const char *url; // NULL if unknown
    const hwr_part *parts;
    size_t part_count;
    // The REST API gives an issue and its comments apart, and its own address is what joins them.
    const char *api_url;
    bool is_comment;
    bool may_lack_comments; // it has just as many as `gh issue list` gives
    bool is_margin;         // a prompt, a fence or the like around GitHub's JSON
} hwr_issue;

#define HWR_CUT_THREAD_WORDS                                                                     \
    "the export may lack its later comments, and they could change its status. `gh issue list` " \
    "gives only the first 100, and `gh issue view` gives all"

// Returns false to stop.
typedef bool hwr_issue_visitor(const hwr_issue *issue, void *context);

// Visits each issue in UTF-8 `text`. The result has no root. Its status is OK unless the text is
// GitHub's JSON and damaged, or JSON past a limit.
hwr_json hwr_issues_visit(const char *text, size_t length, hwr_issue_visitor *visit, void *context);
