// Turns a request into devices: which back ends to try, and which of their devices count. Only a
// self-test shows whether a device can be used, so each has had one afterwards.
#pragma once

#include "run/run.h"

void hwr_choose_devices(hwr_run *run);
