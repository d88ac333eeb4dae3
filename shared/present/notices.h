// Each kind of problem that a report shows, said once for all the devices that have it. The
// terminal and the page lay these out.
#pragma once

#include "assess/advice.h"
#include "present/screen.h"

typedef struct {
    hwr_problem_kind kind;
    hwr_verdict verdict;
    hwr_text title;     // a clause, such as "cuda:0 gave wrong results in bf16"
    hwr_text where;     // the codes of the step that failed; empty if none did
    hwr_advice *advice; // devices that are explained alike share one
    size_t advice_count;
} hwr_notice;

hwr_notice hwr_notice_new(const hwr_assessment *assessment, hwr_problem_group group);
void hwr_notice_free(hwr_notice *notice);

// Appends the title of some problems of one kind. `subject` is NULL, or stands for their devices.
void hwr_title_put(hwr_text *text, hwr_problem_group group, const char *subject);

// All of them, worst first, after an empty line.
void hwr_notices_put(hwr_screen screen, const hwr_assessment *assessment);
