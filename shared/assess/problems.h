// What is wrong, as records. assess/advice.h puts them into words.
#pragma once

#include "assess/policy.h"
#include "report/contents.h"

// A sentence, and what fills its marks: {0} to {3}, {word} and {other}. {list} is the peers, or the
// set. {s} is an s unless {0} is 1, and {device} is whichever devices share all the rest.
typedef struct {
    const char *sentence; // NULL if there is nothing to add
    double figures[4];
    const char *word, *other;
    const char *const *names; // of the members of `set`; NULL for the bits of a word
    uint32_t set;
    const hwr_peer_figures *peers;
} hwr_particulars;

// One thing that is wrong with one device. A device can have several of one kind.
typedef struct {
    hwr_problem_kind kind;
    hwr_blame blame;
    const hwr_device_record *device; // NULL if it is of no one device
    const hwr_attempt *attempt;      // that failed or was not done; NULL for a reading
    hwr_test test;                   // that showed it; NONE if that is not known
    hwr_figure_id figure;            // of a threshold
    double minimum;                  // the same; NaN if it is not known
    bool is_removed;                 // only `removed_evidence` tells of it
    hwr_particulars particulars;
    size_t order; // in which it was found
} hwr_problem;

typedef struct {
    hwr_blame blame;
    const char *title; // a clause that suits one device or several
    const char *happened, *try_next;
    bool names_pytorch; // in its title
    // What must be dropped with a field that excuses it; NULL if none can.
    const char *evidence;
} hwr_problem_row;

const hwr_problem_row *hwr_kind_about(hwr_problem_kind kind);

static inline const char *hwr_kind_name(hwr_problem_kind kind) {
    return hwr_term_name(hwr_problem_names, kind);
}

// Its device's name; NULL if it is of no one device or back end.
static inline const char *hwr_problem_device_name(const hwr_problem *problem) {
    return problem->device && problem->device->backend ? problem->device->name : NULL;
}
