// A device's speeds against a site's minimums, its datasheet and its siblings.
#include "assess/assessment.h"
#include "assess/words.h"

#include <math.h>

// A warm card runs a few percent slower than a cold one.
#define NOTABLE_SLOWDOWN_PERCENT 15

static void assess_threshold(hwr_assessment *a, const hwr_device_record *device,
                             hwr_figure_id figure, double minimum) {
    hwr_problem problem = {.device = device,
                           .test = HWR_TEST_BENCHMARKS,
                           .figure = figure,
                           .minimum = minimum,
                           .particulars.word = hwr_term_name(hwr_figure_names, figure)};
    hwr_particulars *said = &problem.particulars;
    hwr_threshold_result result = hwr_threshold_judge(device->speeds, figure, minimum);
    switch (result) {
    case HWR_THRESHOLD_MET:
        return;
    case HWR_THRESHOLD_MISSED:
    case HWR_THRESHOLD_NEEDS_LIBRARY:
        problem.kind = result == HWR_THRESHOLD_MISSED ? HWR_PROBLEM_MISSED_THRESHOLD
                                                      : HWR_PROBLEM_LIBRARY_MISSING;
        said->sentence = isnan(minimum)
                             ? "{device} reached {0} for {word}."
                             : "{device} reached {0} for {word}, against a minimum of {1}.";
        said->figures[0] = hwr_benchmark_figure(device->speeds, figure);
        said->figures[1] = minimum;
        break;
    case HWR_THRESHOLD_TOO_SMALL:
        problem.kind = HWR_PROBLEM_OF_REASON(HWR_REASON_THRESHOLD_NOT_JUDGED);
        said->sentence = "On {device}, {word} could not be measured at full size.";
        break;
    case HWR_THRESHOLD_UNMEASURED:
        problem.kind = HWR_PROBLEM_OF_REASON(HWR_REASON_THRESHOLD_NOT_JUDGED);
        said->sentence = "On {device}, nothing measured {word}.";
        break;
    }
    hwr_assessment_add(a, problem);
}

static void assess_thresholds(hwr_assessment *a, const hwr_device_record *device,
                              const hwr_thresholds *site) {
    for (size_t i = 0; device->speeds && i < device->speeds->miss_count; i++) {
        const hwr_miss *miss = &device->speeds->misses[i];
        if (!site || site->minimum[miss->figure] == 0) {
            assess_threshold(a, device, miss->figure, miss->minimum);
        }
    }
    bool is_held_to_site = site && device->role == HWR_ROLE_SELECTED &&
                           !hwr_attempts_failure(&device->attempts, HWR_MEANS_NATIVE);
    for (hwr_figure_id figure = HWR_FIGURE_NONE + 1; figure < HWR_FIGURE_END; figure++) {
        if (is_held_to_site && site->minimum[figure] > 0) {
            assess_threshold(a, device, figure, site->minimum[figure]);
        }
    }
}

static void assess_figures(hwr_assessment *a, hwr_problem_kind kind,
                           const hwr_device_record *device, const char *sentence,
                           uint32_t figures) {
    if (figures) {
        hwr_assessment_add(
            a, (hwr_problem){kind, .device = device, .test = HWR_TEST_BENCHMARKS,
                             .particulars = {sentence, .names = hwr_figure_words, .set = figures}});
    }
}

// Each number format is held against a peak, and so is the memory.
static uint32_t figures_rated(const hwr_benchmark *speeds, hwr_rating rating) {
    uint32_t figures = speeds->memory.standing.rating == rating ? HWR_BIT(HWR_FIGURE_D2D) : 0;
    for (hwr_dtype dtype = HWR_DTYPE_NONE + 1; dtype < HWR_DTYPE_END; dtype++) {
        if (speeds->products[dtype].standing.rating == rating) {
            figures |= HWR_BIT(dtype);
        }
    }
    return figures;
}

void hwr_assess_speeds(hwr_assessment *a, const hwr_thresholds *site) {
    HWR_EACH_DEVICE(device, a->contents) {
        const hwr_benchmark *speeds = device->speeds;
        assess_thresholds(a, device, site);
        if (!speeds) {
            continue;
        }
        assess_figures(a, HWR_PROBLEM_SLOW, device, "{device} is slow for its model in {list}.",
                       figures_rated(speeds, HWR_RATING_LOW));
        assess_figures(a, HWR_PROBLEM_MEASURING_FAULT, device,
                       "{device} is far above its peak in {list}.",
                       figures_rated(speeds, HWR_RATING_MEASURING_FAULT));
        assess_figures(a, HWR_PROBLEM_BEHIND_SIBLINGS, device,
                       "{device} is well behind its siblings in {list}.", speeds->behind_siblings);
        if (speeds->soak.slowdown_percent >= NOTABLE_SLOWDOWN_PERCENT) {
            hwr_assessment_add(
                a, (hwr_problem){HWR_PROBLEM_SOAK_SLOWDOWN, .device = device, .test = HWR_TEST_SOAK,
                                 .particulars = {"{device} slowed by {0}% during the soak.",
                                                 {round(speeds->soak.slowdown_percent)}}});
        }
    }
}
