#include "worker/test_kind.h"

static size_t place_of(const hwr_tested *device, const hwr_test_kind *kind) {
    size_t place = 0;
    while (place + 1 < HWR_MAX_TEST_KINDS && device->kept[place].kind &&
           device->kept[place].kind != kind) {
        place++;
    }
    return place;
}

void *hwr_tested_findings(const hwr_tested *device, const hwr_test_kind *kind) {
    return device->kept[place_of(device, kind)].findings;
}

void hwr_tested_keep(hwr_tested *device, const hwr_test_kind *kind, void *findings) {
    size_t place = place_of(device, kind);
    device->kept[place].kind = kind;
    device->kept[place].findings = findings;
}
