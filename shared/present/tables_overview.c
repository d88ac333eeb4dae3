// A row for each device: its verdict and its headline figures.
#include "present/notices.h"
#include "present/tables.h"

#include <math.h>
#include <string.h>

// A narrower terminal has no room for the last column.
#define ROOMY_WIDTH 110

// A problem of no one device may be this one's. That neither accuses it nor lets it be `ok`.
static void add_verdict(hwr_figures *figures, const hwr_device_record *device) {
    hwr_verdict own = hwr_verdict_of(hwr_assessment_blame_on(figures->assessment, device));
    hwr_verdict anyones = hwr_verdict_of(hwr_assessment_blame_on(figures->assessment, NULL));
    if (anyones < own && anyones < HWR_VERDICT_WARNING) {
        hwr_figure_word(figures, anyones == HWR_VERDICT_UNTESTED ? "untested" : "unknown");
    } else {
        hwr_figure_mark(figures, true, own);
        hwr_figure_word(figures, hwr_term_name(hwr_verdict_names, own));
    }
}

// The worst problem that this device has and most do not.
static void add_peculiarity(hwr_figures *figures, const hwr_device_record *device) {
    const hwr_assessment *assessment = figures->assessment;
    for (hwr_problem_group group = {0}; hwr_assessment_next_group(assessment, &group);) {
        const hwr_problem *own = NULL;
        size_t sharers = 0;
        for (const hwr_problem *problem = group.first; problem < group.end; problem++) {
            sharers += hwr_problem_new_device(group, problem) != NULL;
            own = problem->device == device ? problem : own;
        }
        if (own && 2 * sharers <= assessment->contents->listed_count) {
            hwr_text words = {0};
            hwr_title_put(&words, (hwr_problem_group){own, own + 1}, "it");
            hwr_figure_mark(figures, true, hwr_verdict_of(own->blame));
            hwr_figure_word(figures, hwr_text_string(&words));
            figures->cells.failed |= words.failed;
            hwr_text_free(&words);
            return;
        }
    }
    hwr_figure_word(figures, NULL);
}

// The one that training would use.
static hwr_dtype headline_dtype(const hwr_benchmark *speeds) {
    static const hwr_dtype preferred[] = {HWR_DTYPE_BF16, HWR_DTYPE_FP16, HWR_DTYPE_FP32};
    for (size_t i = 0; speeds && i < HWR_COUNT_OF(preferred); i++) {
        if (speeds->products[preferred[i]].tflops > 0) {
            return preferred[i];
        }
    }
    return HWR_DTYPE_NONE;
}

static void add_memory(hwr_figures *figures, const hwr_memory_findings *test) {
    if (!test) {
        hwr_figure_word(figures, NULL);
    } else if (isnan(test->share_percent)) {
        hwr_figure_cell(figures, "%g GiB", test->tested_gib);
    } else {
        hwr_figure_cell(figures, "%g GiB, %g%%", test->tested_gib, test->share_percent);
    }
    hwr_figure_mark(figures, test && test->errors > 0, HWR_VERDICT_FAULTY);
    hwr_figure_number(figures, test ? test->errors : NAN);
}

static void add_speeds(hwr_figures *figures, const hwr_benchmark *speeds) {
    hwr_dtype dtype = headline_dtype(speeds);
    if (dtype) {
        hwr_tables_mark_figure(figures, speeds, (hwr_figure_id)dtype);
    }
    hwr_figure_cell(figures, dtype ? "%g %s" : "-", dtype ? speeds->products[dtype].tflops : 0,
                    hwr_term_name(hwr_dtype_names, dtype));
    static const hwr_figure_id copies[] = {HWR_FIGURE_D2D, HWR_FIGURE_H2D};
    for (size_t i = 0; i < HWR_COUNT_OF(copies); i++) {
        if (speeds) {
            hwr_tables_mark_figure(figures, speeds, copies[i]);
        }
        hwr_figure_number(figures, speeds ? hwr_benchmark_figure(speeds, copies[i]) : NAN);
    }
}

// The highest of the inventory's count and the tests'. There is no column unless some GPU has any.
static void add_uncorrected_errors(hwr_figures *figures, const hwr_device_record *device) {
    double most = device->gpu ? device->gpu->ecc_uncorrected_errors : NAN;
    most = fmax(most, device->memory ? device->memory->ecc.uncorrected : NAN);
    most = fmax(most, device->speeds ? device->speeds->soak.ecc.uncorrected : NAN);
    bool has_any = false;
    HWR_EACH_PROBLEM(problem, figures->assessment) {
        has_any |= problem->kind == HWR_PROBLEM_UNCORRECTED_ECC;
    }
    hwr_figure_mark(figures, most > 0, HWR_VERDICT_FAULTY);
    hwr_figure_number(figures, has_any ? most : NAN);
}

static void add_heat(hwr_figures *figures, const hwr_device_record *device) {
    const hwr_heat unknown = {NAN, NAN};
    const hwr_heat *idle = device->gpu ? &device->gpu->heat : &unknown;
    const hwr_heat *loaded = device->speeds ? &device->speeds->soak.heat : &unknown;
    double chip_c = fmax(idle->chip_c, loaded->chip_c),
           memory_c = fmax(idle->memory_c, loaded->memory_c);
    hwr_figure_mark(figures, chip_c >= HWR_HOT_CHIP_C, HWR_VERDICT_WARNING);
    hwr_figure_number(figures, chip_c);
    hwr_figure_mark(figures, memory_c >= HWR_HOT_MEMORY_C, HWR_VERDICT_WARNING);
    hwr_figure_number(figures, memory_c >= HWR_HOT_MEMORY_C ? memory_c : NAN);
}

static void add_row(hwr_figures *figures, const hwr_device_record *device, bool has_model) {
    hwr_figure_word(figures, device->name);
    add_verdict(figures, device);
    add_memory(figures, device->memory);
    add_uncorrected_errors(figures, device);
    add_speeds(figures, device->speeds);
    add_heat(figures, device);
    hwr_figure_word(figures, has_model ? device->hardware.model : NULL);
    size_t width = figures->screen.style.width;
    if (!width || width >= ROOMY_WIDTH) {
        add_peculiarity(figures, device);
    }
    hwr_figure_end_row(figures);
}

// The inventory also reads cards that were not tested. Those have a row only if they need one.
static bool has_row(const hwr_assessment *assessment, const hwr_device_record *device) {
    return device->backend &&
           (device->role != HWR_ROLE_MENTIONED || assessment->contents->imported_from ||
            hwr_assessment_blame_on(assessment, device) != HWR_BLAME_NOTHING);
}

void hwr_tables_add_overview(hwr_figures *figures) {
    const hwr_assessment *assessment = figures->assessment;
    const char *model = NULL;
    bool do_models_differ = false;
    HWR_EACH_DEVICE(device, assessment->contents) {
        if (has_row(assessment, device) && device->hardware.model) {
            do_models_differ |= model && strcmp(model, device->hardware.model) != 0;
            model = device->hardware.model;
        }
    }
    hwr_figure_begin(figures, HWR_CHART_NONE, "%s", model && !do_models_differ ? model : "Devices");
    hwr_figure_header(figures, HWR_VALUES("device", "verdict", "memory tested", "errors",
                                          "uncorrected", "TFLOPS", "memory GB/s", "host GB/s",
                                          "top C", "memory C", "model", "unlike the others"));
    HWR_EACH_DEVICE(device, assessment->contents) {
        if (has_row(assessment, device)) {
            add_row(figures, device, do_models_differ);
        }
    }
    hwr_figure_end(figures, NULL);
}
