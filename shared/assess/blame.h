// Whose trouble a failure is. This is decided here alone, for the runner and for every reader.
#pragma once

#include "assess/problems.h"

// The kind of problem that a failed attempt is. Its row has the blame.
hwr_problem_kind hwr_blame_failure(const hwr_attempt *failed, bool has_architecture_override);

// The same for an attempt in a report, in the light of all else that it says. NONE if the attempt
// passed, or another problem explains it.
hwr_problem_kind hwr_blame_attempt(const hwr_contents *contents, const hwr_device_record *device,
                                   const hwr_attempt *attempt);

// The blame for a failure of that kind: its row's, unless the job's own options may be behind it.
hwr_blame hwr_blame_for(hwr_problem_kind kind, const hwr_attempt *failed);

// Wrong numbers, a crash, a hang or a lost device: what hardware can cause, if nothing else did.
bool hwr_cause_may_be_the_cards(hwr_cause cause);
