// Sanitizing is rebuilding: permitted values are copied into a fresh document, and nothing is
// deleted from the input. Validation is the same walk. Every report leaves through here.
#pragma once

#include "report/field.h"
#include "report/findings.h"

// Returns the rebuilt report, which the caller deletes, or NULL if none can be made.
cJSON *hwr_report_rebuild(const hwr_format *format, const cJSON *given, bool is_from_newer_tool,
                          hwr_findings *findings);

// Its last step: the rules across fields, each in the formats that have the field it is about.
void hwr_rules_apply(const hwr_format *format, const cJSON *given, cJSON *rebuilt,
                     hwr_findings *findings);

// Completes "It must be ...".
void hwr_field_expectation(const hwr_field *field, hwr_text *words);
