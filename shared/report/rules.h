// Rules across fields. Conditions on a single sibling are in the field tables themselves.
#pragma once

#include "report/field.h"

hwr_rule hwr_rule_stage_matches_result;
hwr_rule hwr_rule_category_matches_cause;
hwr_rule hwr_rule_backend_matches_device;
hwr_rule hwr_rule_device_matches_request;
hwr_rule hwr_rule_devices_match_outcome;
hwr_rule hwr_rule_pass_has_no_errors, hwr_rule_framework_matches_outcome,
    hwr_rule_topology_is_whole;
