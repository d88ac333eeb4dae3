// A device's headline figures, and which of them can be judged.
#pragma once

#include "bench/speeds.h"
#include "report/siblings.h"

// 0 if it was not measured. Copies are those of the largest size; the peer figure is the slowest.
double hwr_figure_of(const hwr_measurements *measured, hwr_figure_id figure);

// The HWR_BIT of each figure that a shortage of memory lost, or made too small to judge. Nothing is
// held against these: no peak, sibling or threshold.
uint32_t hwr_figures_not_judged(const hwr_measurements *measured);

// The HWR_BIT of each figure that is well behind a sibling's. Both are of one model.
uint32_t hwr_figures_behind(const hwr_measurements *measured, const hwr_measurements *sibling);
