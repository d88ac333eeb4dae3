#include "inventory/test.h"

#include "os/cards.h"
#include "worker/worker.h"

#include <string.h>

// It comes early, so that it shows the cards idle and their memory untouched by a benchmark.
const hwr_test_kind hwr_inventory_test = {
    .test = HWR_TEST_INVENTORY,
    .flag = "--include-inventory",
    .help = "add each visible GPU's link, clocks, power and health, and the\n"
            "topology; implies --include-hardware",
    .verb = "Listing",
    .schedule = HWR_SCHEDULE_EACH_BACKEND,
    .findings_size = sizeof(hwr_inventory_findings),
    .work = hwr_inventory_take,
    .draft = hwr_inventory_draft,
};

static void count_partitioned(hwr_worker *worker) {
    const hwr_sensors *sensors = worker->device.sensors;
    if (!sensors || !sensors->is_partitioned) {
        return;
    }
    hwr_cards cards;
    hwr_partition_findings found = {.is_known = true};
    hwr_cards_read(worker->job->system_root, worker->job->backend, &cards);
    for (size_t i = 0; i < cards.count; i++) {
        hwr_gpu_site site = {0};
        memcpy(site.address, cards.cards[i].address, sizeof site.address);
        hwr_device_begin(&worker->device, HWR_OPERATION_READ_INVENTORY);
        found.partitioned_cards += sensors->is_partitioned(&site);
    }
    hwr_worker_tell(worker, 0, &found, sizeof found);
}

// Only if a card seems to be missing.
const hwr_test_kind hwr_partitions_test = {
    .verb = "Looking for cards beside",
    .schedule = HWR_SCHEDULE_WHILE_CHOOSING,
    .findings_size = sizeof(hwr_partition_findings),
    .work = count_partitioned,
};
