// A report's verdict in plain words. The runner, `show` and the page all lead with these.
#pragma once

#include "assess/assessment.h"
#include "present/screen.h"

typedef struct {
    hwr_text headline; // the verdict, and why; with no full stop
    hwr_text details;  // sentences that are about no problem, each ending a line
} hwr_summary;

// The caller frees both texts.
hwr_summary hwr_summary_new(const hwr_assessment *assessment);

void hwr_summary_put(hwr_screen screen, const hwr_assessment *assessment);

// The screen that `health` ends with. `hidden_gpus` were kept from the run, which no report says.
void hwr_health_put(hwr_screen screen, const hwr_assessment *assessment, unsigned hidden_gpus);
