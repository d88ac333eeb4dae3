#include "report/attempts.h"

void hwr_attempts_add(hwr_attempts *attempts, hwr_attempt attempt) {
    for (hwr_attempt *known = attempts->items; known < attempts->items + attempts->count; known++) {
        if (known->test == attempt.test && known->means == attempt.means) {
            if (attempt.state > known->state) {
                *known = attempt;
            }
            return;
        }
    }
    if (attempts->count < HWR_COUNT_OF(attempts->items)) {
        attempts->items[attempts->count++] = attempt;
    }
}

const hwr_attempt *hwr_attempts_find(const hwr_attempts *attempts, hwr_test test, hwr_means means) {
    for (unsigned i = 0; i < attempts->count; i++) {
        if (attempts->items[i].test == test && attempts->items[i].means == means) {
            return &attempts->items[i];
        }
    }
    return NULL;
}

const hwr_attempt *hwr_attempts_failure(const hwr_attempts *attempts, hwr_means means) {
    for (unsigned i = 0; i < attempts->count; i++) {
        if (attempts->items[i].state == HWR_ATTEMPT_FAILED && attempts->items[i].means == means) {
            return &attempts->items[i];
        }
    }
    return NULL;
}

const hwr_attempt *hwr_attempts_lead(const hwr_attempts *attempts) {
    const hwr_attempt *candidates[] = {
        hwr_attempts_failure(attempts, HWR_MEANS_NATIVE),
        hwr_attempts_failure(attempts, HWR_MEANS_PYTORCH),
        hwr_attempts_find(attempts, HWR_TEST_SELF, HWR_MEANS_NATIVE),
        hwr_attempts_find(attempts, HWR_TEST_SELF, HWR_MEANS_PYTORCH),
    };
    for (size_t i = 0; i < HWR_COUNT_OF(candidates); i++) {
        if (candidates[i]) {
            return candidates[i];
        }
    }
    return NULL;
}

bool hwr_attempts_passed(const hwr_attempts *attempts, hwr_test test, hwr_means means) {
    const hwr_attempt *attempt = hwr_attempts_find(attempts, test, means);
    return attempt && attempt->state == HWR_ATTEMPT_PASSED;
}

bool hwr_attempts_passed_natively(const hwr_attempts *attempts) {
    return hwr_attempts_passed(attempts, HWR_TEST_SELF, HWR_MEANS_NATIVE) &&
           !hwr_attempts_failure(attempts, HWR_MEANS_NATIVE);
}

const char *hwr_attempt_failure_name(const hwr_attempt *attempt) {
    if (attempt->symptoms.cause) {
        return hwr_term_name(hwr_cause_names, attempt->symptoms.cause);
    }
    return hwr_term_name(hwr_category_names, attempt->symptoms.category);
}
