// Writes the group `framework`.
#include "framework/test.h"

static void draft_install(hwr_node node, hwr_install_facts *install) {
    bool is_rocm = install->build == HWR_BUILD_ROCM;
    HWR_TERMINATE(install->version);
    HWR_TERMINATE(install->toolkit_version);
    HWR_TERMINATE(install->dnn_version);
    hwr_draft_string(node, "name", "pytorch");
    hwr_draft_string(node, "version", install->version);
    hwr_draft_term(node, "build", install->build);
    hwr_draft_string(node, is_rocm ? "rocm_version" : "cuda_version", install->toolkit_version);
    hwr_draft_string(node, is_rocm ? "miopen_version" : "cudnn_version", install->dnn_version);
}

void hwr_pytorch_draft(hwr_node report, hwr_tested_list *devices, const hwr_thresholds *unused) {
    (void)unused;
    hwr_node group = hwr_draft_open(report, "framework"), list = hwr_draft_open(group, "devices");
    const hwr_attempt *lead = NULL;
    hwr_install_facts *install = NULL;
    HWR_EACH_TESTED(device, devices) {
        const hwr_attempt *attempt =
            hwr_attempts_find(&device->attempts, HWR_TEST_SELF, HWR_MEANS_PYTORCH);
        if (!attempt || attempt->state == HWR_ATTEMPT_NOT_DONE) {
            continue;
        }
        if (!lead || attempt->state > lead->state) {
            lead = attempt;
            install = hwr_tested_findings(device, &hwr_pytorch_test);
        }
        if (devices->count > 1) {
            hwr_node entry = hwr_draft_open(list, NULL);
            hwr_draft_string(entry, "device", device->name);
            hwr_draft_pytorch_outcome(entry, attempt);
        }
    }
    if (lead) {
        draft_install(group, install);
        hwr_draft_pytorch_outcome(group, lead);
    }
}
