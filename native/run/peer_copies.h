// Copies between each ordered pair of GPUs, and which of them stands out when some fail.
#pragma once

#include "run/run.h"

void hwr_peer_copies_run(hwr_run *run);
