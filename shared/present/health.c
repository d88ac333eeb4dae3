// The verdict, a row for each device, each kind of problem once, and what was not tested.

#include "present/notices.h"
#include "present/summary.h"
#include "present/tables.h"

#include <math.h>

#define INDENT 2

// A card with nothing else on it gives over 90%.
#define NEARLY_ALL_PERCENT 85

static bool lacks_memory_test(const hwr_device_record *d) {
    return !d->memory;
}

static bool lacks_part_of_memory(const hwr_device_record *d) {
    return d->memory && !(d->memory->share_percent >= NEARLY_ALL_PERCENT);
}

static bool lacks_soak(const hwr_device_record *d) {
    return !d->speeds || !d->speeds->soak.is_present;
}

static bool lacks_hot_memory_test(const hwr_device_record *d) {
    return d->memory && !lacks_soak(d) && isnan(d->memory->hot_tested_gib);
}

static bool lacks_speeds(const hwr_device_record *d) {
    return !d->speeds || isnan(d->speeds->products[HWR_DTYPE_FP32].tflops);
}

static bool lacks_large_sizes(const hwr_device_record *d) {
    return !lacks_speeds(d) && d->speeds->not_judged;
}

static bool lacks_peak(const hwr_device_record *d) {
    bool is_rated = lacks_speeds(d) || lacks_large_sizes(d);
    for (hwr_dtype dtype = HWR_DTYPE_NONE + 1; !is_rated && dtype < HWR_DTYPE_END; dtype++) {
        is_rated = d->speeds->products[dtype].standing.rating;
    }
    return !is_rated;
}

static bool lacks_memory_peak(const hwr_device_record *d) {
    return !lacks_speeds(d) && !lacks_large_sizes(d) && !d->speeds->memory.standing.rating;
}

static bool lacks_peers(const hwr_device_record *d) {
    return d->speeds && d->speeds->untested_peers.count;
}

static bool lacks_ecc_counts(const hwr_device_record *d) {
    return d->backend != HWR_BACKEND_CPU && (!d->gpu || isnan(d->gpu->ecc_uncorrected_errors));
}

static bool lacks_temperature(const hwr_device_record *d) {
    return !d->gpu || isnan(d->gpu->heat.chip_c);
}

static const struct {
    bool (*applies)(const hwr_device_record *d);
    const char *what;
} gaps[] = {
    {lacks_memory_test, "Memory"},
    {lacks_part_of_memory,
     "The rest of the memory, which was in use, left free or past --memory-limit"},
    {lacks_speeds, "Speeds"},
    {lacks_large_sizes, "Speeds at full size, for want of memory or of a peer"},
    {lacks_peak, "Products against a datasheet, for want of one or of a vendor's library"},
    {lacks_memory_peak, "Memory speed against a datasheet, for want of one or of room"},
    {lacks_peers, "Some copies to other GPUs"},
    {lacks_soak, "Lasting load"},
    {lacks_hot_memory_test, "Memory while hot"},
    {lacks_ecc_counts, "ECC's counts of errors, which the driver did not give"},
    {lacks_temperature, "Temperatures"},
};

static void put_gap(hwr_screen screen, const hwr_contents *contents, size_t gap) {
    hwr_text names = {0};
    size_t selected = 0, lacking = 0;
    HWR_EACH_DEVICE(device, contents) {
        bool has_passed = device->role == HWR_ROLE_SELECTED &&
                          !hwr_attempts_failure(&device->attempts, HWR_MEANS_NATIVE);
        selected += has_passed;
        if (has_passed && gaps[gap].applies(device)) {
            hwr_text_format(&names, "%s%s", lacking++ ? ", " : " (", device->name);
        }
    }
    hwr_text words = {.failed = names.failed};
    if (lacking) {
        hwr_text_format(&words, lacking < selected ? "%s%s)." : "%s.", gaps[gap].what,
                        hwr_text_string(&names));
    }
    hwr_screen_take(screen, HWR_VERDICT_NONE, &words, INDENT, 2 * INDENT);
    hwr_text_free(&names);
}

static void put_gaps(hwr_screen screen, const hwr_contents *contents, unsigned hidden_gpus) {
    hwr_text_put(screen.text, "\nNot tested:\n");
    if (contents->request.backend) {
        hwr_text_format(screen.text, "  Any device other than %s.\n", contents->request.name);
    }
    if (hidden_gpus) {
        hwr_text_format(screen.text, "  %u more GPU%s, hidden or kept from this run.\n",
                        hidden_gpus, hidden_gpus > 1 ? "s" : "");
    }
    for (size_t gap = 0; gap < HWR_COUNT_OF(gaps); gap++) {
        put_gap(screen, contents, gap);
    }
    if (contents->outcome.result == HWR_RESULT_FAILED && contents->outcome.device) {
        hwr_text_put(screen.text, "  Anything more on a device after it failed.\n");
    }
    hwr_screen_wrap(screen, HWR_VERDICT_NONE,
                    "Display outputs, graphics and video, the network, and your own software.",
                    INDENT, 2 * INDENT);
}

void hwr_health_put(hwr_screen screen, const hwr_assessment *assessment, unsigned hidden_gpus) {
    hwr_verdict verdict = hwr_verdict_of(assessment->blame);
    hwr_summary_put(screen, assessment);
    hwr_tables_add_overview(&(hwr_figures){.screen = screen, .assessment = assessment});
    hwr_notices_put(screen, assessment);
    put_gaps(screen, assessment->contents, hidden_gpus);
    // Again, as a long screen pushes the first line out of sight.
    hwr_text words = {0};
    hwr_text_format(&words, "\nVerdict: %s.", hwr_term_name(hwr_verdict_names, verdict));
    hwr_screen_take(screen, verdict, &words, 0, 0);
}
