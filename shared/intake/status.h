// What a report, or the reports of one issue, amount to.
#pragma once

#include "assess/answers.h"
#include "intake/review.h"

// What one report says of one device, or of a back end that it passed over.
typedef struct hwr_claim {
    hwr_entry *entry;
    hwr_account account;
    hwr_blame blame;
    bool is_excused;                // it was passed over, and that fails nothing
    const struct hwr_claim *answer; // of a failure: the latest pass that answers it, or NULL
    bool has_later_pass;            // by its author, whether or not that is one
    bool is_resolved;               // every failure of its author has an answer
} hwr_claim;

// A GPU that was excused has a failure's row in a table, though it is no failure of its report.
hwr_status hwr_claim_status(const hwr_claim *claim);

// Whether a valid report counts towards its issue's status and the table.
bool hwr_entry_counts(const hwr_entry *entry);

typedef struct {
    hwr_claim *items; // the caller frees them
    size_t count;
} hwr_claims;

// Sets the thread's status and its count of open failures, and notes on its reports what did not
// count. Returns the claims of its valid reports, in order.
hwr_claims hwr_thread_judge(hwr_review *review, hwr_thread *thread);
