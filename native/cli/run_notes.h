// What `run` tells the user that is not in the report. These are notes: whatever bears on the
// verdict is a problem in the assessment.
#pragma once

#include "run/run.h"

void hwr_cli_tell_notes(const hwr_run *run);

// Says why the host's trouble stopped the run.
void hwr_cli_tell_trouble(const hwr_run *run);
