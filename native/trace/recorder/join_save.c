// Writes the state that the join holds, most important first.
#include "trace/recorder/join.h"

static void save(hwr_join *join, hwr_record_kind kind, const void *row, size_t size) {
    hwr_trace_record *record = &join->records[join->record_count++];
    *record = (hwr_trace_record){kind};
    memcpy(record->bytes, row, size);
}

// A host can run thousands of collectives ahead. What a hang is about is each communicator's
// oldest.
static void save_parts(hwr_join *join) {
    if (!join->open_part_count) {
        return;
    }
    uint64_t oldest[HWR_MAX_COMMS + 1] = {0};
    for (size_t i = 0; i < HWR_MAX_PARTS; i++) {
        const hwr_trace_part *part = &join->parts[i].saved;
        uint64_t *order = &oldest[part->subject.comm];
        if (join->parts[i].state == HWR_PART_OPEN && part->order &&
            (!*order || part->order < *order)) {
            *order = part->order;
        }
    }
    for (size_t i = 0, saved = 0; i < HWR_MAX_PARTS && saved < HWR_JOIN_SAVED_PARTS; i++) {
        const hwr_trace_part *part = &join->parts[i].saved;
        // Sends and receives do not wait for one another, so any of them may be the stuck one.
        if (join->parts[i].state == HWR_PART_OPEN &&
            (part->order <= oldest[part->subject.comm] ||
             hwr_is_point_to_point(part->subject.collective))) {
            save(join, HWR_RECORD_PART, part, sizeof *part);
            saved++;
        }
    }
}

void hwr_join_save(hwr_join *join) {
    join->record_count = 0;
    for (size_t i = 1; i <= HWR_MAX_COMMS; i++) {
        if (join->comms[i].number) {
            save(join, HWR_RECORD_COMM, &join->comms[i], sizeof join->comms[i]);
        }
    }
    for (size_t i = 1; i <= HWR_MAX_VERBS_DEVICES; i++) {
        if (join->devices[i].number) {
            save(join, HWR_RECORD_DEVICE, &join->devices[i], sizeof join->devices[i]);
        }
    }
    for (size_t i = 0; i < join->failure_count; i++) {
        save(join, HWR_RECORD_FAILURE, &join->failures[i], sizeof join->failures[i]);
    }
    save_parts(join);
    for (size_t i = 0; i < join->total_count; i++) {
        hwr_trace_total *total = &join->totals[i];
        total->stays = hwr_histogram_spread(&join->stay_times[i], 0);
        hwr_trace_spread longest =
            hwr_histogram_spread(&join->stay_times[i], 2 * total->stays.median_ns + HWR_LATE_NS);
        total->long_stays = longest.count;
        total->long_stay_ns = longest.median_ns;
        save(join, HWR_RECORD_TOTAL, total, sizeof *total);
    }
    for (size_t i = 0; i < join->link_count; i++) {
        save(join, HWR_RECORD_LINK, &join->links[i], sizeof join->links[i]);
    }
    for (size_t i = 0; i < join->qp_count; i++) {
        hwr_join_count_outstanding(join, &join->qps[i]);
        save(join, HWR_RECORD_QP, &join->qps[i].saved, sizeof join->qps[i].saved);
    }
    for (size_t i = 0; i < join->latency_count; i++) {
        join->latencies[i].times = hwr_histogram_spread(&join->send_times[i], 0);
        join->latencies[i].own_ns = hwr_histogram_spread(&join->own_send_times[i], 0).median_ns;
        save(join, HWR_RECORD_LATENCY, &join->latencies[i], sizeof join->latencies[i]);
    }
    hwr_store_write_state(join->store, join->records, join->record_count);
}
