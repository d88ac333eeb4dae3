// Takes in one node's files.
#include "fleet/records.h"

#include <stdio.h>
#include <stdlib.h>

static int compare_newest_first(const void *left, const void *right) {
    const hwr_contents *a = (*(hwr_assessment *const *)left)->contents;
    const hwr_contents *b = (*(hwr_assessment *const *)right)->contents;
    return hwr_compare_words(b->generated_at, a->generated_at);
}

// Reports come newest first, so what is already known stands.
static void note_facts(hwr_fleet *fleet, hwr_fleet_node *node, const hwr_contents *contents) {
    const hwr_device_record *lead = contents->lead;
    if (!*node->generated_at && contents->generated_at) {
        snprintf(node->generated_at, sizeof node->generated_at, "%s", contents->generated_at);
        node->generated_s = hwr_contents_generated_s(contents);
    }
    if (lead->role != HWR_ROLE_SELECTED) {
        return;
    }
    if (!node->driver_version) {
        const char *version = contents->driver_version;
        node->driver_version =
            hwr_fleet_word(fleet, version ? version : contents->inventory_driver_version);
        node->driver_backend = lead->backend;
    }
    // Only a report that was asked for every GPU says how many there are.
    const hwr_device_record *first = contents->devices;
    if (!node->gpu_kind && contents->request.kind == HWR_REQUEST_ALL) {
        char kind[256];
        snprintf(kind, sizeof kind, "%u|%s", first->backend,
                 first->hardware.model ? first->hardware.model : "");
        node->gpu_kind = hwr_fleet_word(fleet, kind);
        node->gpu_backend = first->backend;
        node->gpu_count = (unsigned)hwr_contents_count_selected(contents, first->backend);
    }
}

static void add_reports(hwr_fleet *fleet, hwr_fleet_node *node, hwr_assessment **reports,
                        size_t count) {
    qsort((void *)reports, count, sizeof *reports, compare_newest_first);
    bool has_benchmarks = false;
    size_t most_devices = 0;
    for (size_t i = 0; i < count; i++) {
        size_t devices = hwr_contents_count_selected(reports[i]->contents, HWR_BACKEND_NONE);
        most_devices = devices > most_devices ? devices : most_devices;
        note_facts(fleet, node, reports[i]->contents);
        HWR_EACH_DEVICE(device, reports[i]->contents) {
            if (device->speeds) {
                hwr_fleet_add_speeds(fleet, node->name, device);
                has_benchmarks = true;
            }
        }
    }
    fleet->device_count += most_devices;
    node->has_passed_unmeasured =
        !has_benchmarks && reports[0]->contents->outcome.result == HWR_RESULT_PASSED;
    hwr_fleet_judge_node(fleet, node->name, reports, count);
}

void hwr_fleet_add(hwr_fleet *fleet, const hwr_node_file *files, size_t file_count) {
    hwr_fleet_node node = {files->node};
    hwr_assessment **reports = NULL;
    size_t count = 0;
    bool has_unread_file = false, are_all_empty = true;
    for (const hwr_node_file *file = files; file < files + file_count; file++) {
        for (size_t i = 0; i < file->review.entry_count; i++) {
            const hwr_entry *entry = &file->review.entries[i];
            if (hwr_report_is_valid(&entry->report) && entry->standing != HWR_STANDING_EDITED) {
                hwr_assessment *report =
                    hwr_assessment_new(entry->report.contents, fleet->thresholds);
                fleet->out_of_memory |= !report;
                reports = (hwr_assessment **)hwr_fleet_append(fleet, (void *)reports, &count,
                                                              (void *)&report, sizeof report);
            }
        }
        if (file->unread) {
            hwr_fleet_remark(fleet, HWR_FLEET_UNREAD, file->unread, node.name);
            has_unread_file = true;
        }
        are_all_empty &= file->is_empty;
        fleet->out_of_memory |= file->review.findings.out_of_memory;
    }
    if (count && !fleet->out_of_memory) {
        add_reports(fleet, &node, reports, count);
    } else if (!has_unread_file) {
        hwr_fleet_add_finding(fleet, (hwr_fleet_finding){HWR_FLEET_UNUSABLE,
                                                         are_all_empty ? "empty" : "invalid",
                                                         node.name, .drain = HWR_DRAIN_ALWAYS});
    }
    fleet->fails |= has_unread_file;
    fleet->has_report |= count || has_unread_file;
    fleet->nodes = hwr_fleet_append(fleet, fleet->nodes, &fleet->node_count, &node, sizeof node);
    for (size_t i = 0; i < count; i++) {
        hwr_assessment_free(reports[i]);
    }
    free((void *)reports);
}
