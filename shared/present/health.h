// The screen that `health` ends with: the verdict, a row for each device, each kind of problem
// once, and what was not tested.
#pragma once

#include "assess/assessment.h"
#include "present/screen.h"

// `hidden_gpus` were kept from the run, which the report does not say.
void hwr_health_put(hwr_screen screen, const hwr_assessment *assessment, unsigned hidden_gpus);
