// What a run does once it has its devices: each other test that was asked for, on its schedule.
#pragma once

#include "run/run.h"

// Afterwards each device that has not failed has an attempt at each of them, even if it is stopped.
void hwr_schedule_tests(hwr_run *run);
