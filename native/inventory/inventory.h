// The inventory of one back end. It starts from the runtime's own list of devices, so a GPU that a
// visibility variable hides, which may be someone else's, is never looked at.
#pragma once

#include "worker/worker.h"

// Tells its hwr_inventory_findings.
void hwr_inventory_take(hwr_worker *worker);
