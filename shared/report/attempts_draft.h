// Writes a device's attempts as the format has them. contents.c reads them back.
#pragma once

#include "report/attempts.h"
#include "report/draft.h"

// The result, the stage and how it failed: for the top level, or an entry of `devices`.
void hwr_draft_outcome(hwr_node node, const hwr_attempts *attempts, bool is_selected);

// The same of PyTorch alone: for `framework`, or an entry of its `devices`.
void hwr_draft_pytorch_outcome(hwr_node node, const hwr_attempt *attempt);

// Adds to `incomplete` the attempts that were not done.
void hwr_draft_gaps(hwr_node incomplete, const char *device, const hwr_attempts *attempts);

// `failure_cause`, and `vendor_code` if there is one.
void hwr_draft_cause(hwr_node node, hwr_cause cause, unsigned vendor_code);
