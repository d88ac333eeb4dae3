// What happened and what to try, in words that fit a problem's vendor, system and code.
#pragma once

#include "assess/assessment.h"
#include "json/text.h"

// Either may be empty.
typedef struct {
    hwr_text happened, try_next;
} hwr_advice;

hwr_advice hwr_advice_new(const hwr_assessment *assessment, const hwr_problem *problem);
void hwr_advice_free(hwr_advice *advice);

// Such as "a CUDA build".
const char *hwr_build_words(hwr_build build);
