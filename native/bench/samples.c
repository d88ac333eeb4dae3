// The statistics of a few timed samples.
#include "bench/bench.h"

#include <math.h>
#include <stdlib.h>

static int compare(const void *left, const void *right) {
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

hwr_sample_summary hwr_samples_summarize(double *samples, size_t count) {
    qsort(samples, count, sizeof *samples, compare);
    double median = samples[count / 2];
    return (hwr_sample_summary){median, 100 * (samples[count - 1] - samples[0]) / median};
}

unsigned hwr_samples_batch(double each_s, double batch_s, unsigned most) {
    return (unsigned)fmax(1, fmin(most, batch_s / each_s));
}
