// Which of PyTorch's devices is the card that was tested, and whether the build has kernels for it.
#pragma once

#include "worker/job.h"

#include <cJSON.h>

// The place in `listed` of the device that hwreport calls `index`, or -1 if that cannot be told.
int hwr_card_find(const hwr_native_card *card, unsigned index, const cJSON *listed);

// `card` is such as sm_86 or gfx90a, and `built` lists such names. NONE unless it surely has none.
hwr_architecture_gap hwr_card_architecture_gap(const char *card, const cJSON *built);
