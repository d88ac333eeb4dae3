// The order in which an issue's reports count.
#pragma once

#include "intake/review.h"

// Sets the rank of each entry from `first` on. Posts count in their order. Within one, reports
// count in the order in which they were made, since people edit the newest in at the top.
void hwr_entries_rank(hwr_review *review, size_t first);
