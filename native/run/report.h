// Drafts the report of a run, from its devices' attempts and findings.
#pragma once

#include "run/run.h"

void hwr_run_draft_report(hwr_node report, hwr_run *run);
