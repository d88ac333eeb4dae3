// Spares the nodes where the job is at fault, so that one slip cannot drain a cluster.
#include "fleet/records.h"

static bool did_any_node_pass(const hwr_fleet *fleet, hwr_fleet_test test) {
    for (size_t i = 0; test.expected_gpus && i < fleet->node_count; i++) {
        const hwr_fleet_node *node = &fleet->nodes[i];
        if (node->gpu_count >= test.expected_gpus &&
            (!test.backend || node->gpu_backend == test.backend)) {
            return true;
        }
    }
    return fleet->passed_tests[test.backend] & test.test_bit;
}

static bool is_shared(const hwr_fleet *fleet, const hwr_fleet_finding *finding) {
    for (size_t i = 0; i < fleet->finding_count; i++) {
        const hwr_fleet_finding *other = &fleet->findings[i];
        if (other->node != finding->node && other->what == finding->what &&
            (other->test.test_bit || other->test.expected_gpus) &&
            other->test.test_bit == finding->test.test_bit) {
            return true;
        }
    }
    return false;
}

// NULL if the finding is the node's own.
static const char *why_the_job_is_at_fault(const hwr_fleet *fleet,
                                           const hwr_fleet_finding *finding) {
    if (!fleet->has_report) {
        return "No node left a report. Check the job's options and logs.";
    }
    if (finding->drain != HWR_DRAIN_UNLESS_SHARED || !is_shared(fleet, finding) ||
        did_any_node_pass(fleet, finding->test)) {
        return NULL;
    }
    if (finding->test.expected_gpus) {
        return "No node has as many GPUs as were expected. Check --expect-gpus and the allocation.";
    }
    return "Several nodes failed alike, and none passed that test. Check the job's environment.";
}

void hwr_fleet_spare_nodes(hwr_fleet *fleet) {
    for (size_t i = 0, count = fleet->finding_count; i < count; i++) {
        hwr_fleet_finding *finding = &fleet->findings[i];
        const char *reason = why_the_job_is_at_fault(fleet, finding);
        if (reason) {
            finding->drain = HWR_DRAIN_NEVER;
            hwr_fleet_remark(fleet, HWR_FLEET_JOB, reason, finding->node);
        } else if (finding->drain == HWR_DRAIN_UNLESS_SHARED) {
            finding->drain = HWR_DRAIN_ALWAYS;
        }
    }
}
