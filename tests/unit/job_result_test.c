// Only a whole, clean sequence of events folds into a pass.
#include "check.h"
#include "memtest/test.h"
#include "run/job_result.h"
#include "selftest/test.h"

#define EVENT(name, ...) {.magic = HWR_EVENT_MAGIC, .kind = HWR_EVENT_##name, __VA_ARGS__}
#define EVERY_CHECK (HWR_BIT(HWR_CHECK_END) - HWR_BIT(1))
#define FP32 HWR_BIT(HWR_DTYPE_FP32)

static const hwr_event step = EVENT(STEP, .step = {.check = HWR_CHECK_ADAMW});
static const hwr_event passed = EVENT(FACTS, .facts = {.checks = EVERY_CHECK, .dtypes = FP32});
static const hwr_event done = EVENT(DONE, .step = {0});
static const hwr_event lost = EVENT(FAILED, .failure = {HWR_CAUSE_DEVICE_LOST, 999});

static hwr_job_result fold(hwr_event first, hwr_event second, hwr_event third, hwr_ending ending) {
    hwr_job_result result = {&hwr_self_test};
    hwr_job_result_apply(&result, &first);
    hwr_job_result_apply(&result, &second);
    hwr_job_result_apply(&result, &third);
    hwr_job_result_finish(&result, ending);
    return result;
}

#define CHECK_FAILS(result, expected)                                                     \
    CHECK(!(result).passed && (result).failure.cause == HWR_CAUSE_##expected, "cause %d", \
          (result).failure.cause)

static void test_sequences(void) {
    const hwr_event four = EVENT(FACTS, .facts = {.checks = EVERY_CHECK - 2, .dtypes = FP32});
    const hwr_event no_dtypes = EVENT(FACTS, .facts = {.checks = EVERY_CHECK});
    const hwr_event causeless = EVENT(FAILED, .failure = {HWR_CAUSE_NONE, 0});
    const hwr_event noise = {.magic = 1, .kind = HWR_EVENT_DONE};

    CHECK(fold(step, passed, done, HWR_ENDING_CLEAN).passed, "the whole sequence");
    CHECK_FAILS(fold(step, passed, step, HWR_ENDING_CLEAN), CRASHED);
    CHECK_FAILS(fold(step, passed, done, HWR_ENDING_ABRUPT), CRASHED);
    CHECK_FAILS(fold(step, passed, done, HWR_ENDING_TIMED_OUT), TIMED_OUT);
    CHECK_FAILS(fold(step, step, done, HWR_ENDING_CLEAN), UNKNOWN);
    CHECK_FAILS(fold(step, four, done, HWR_ENDING_CLEAN), UNKNOWN);
    CHECK_FAILS(fold(step, no_dtypes, done, HWR_ENDING_CLEAN), UNKNOWN);
    CHECK_FAILS(fold(lost, passed, done, HWR_ENDING_CLEAN), DEVICE_LOST);
    CHECK_FAILS(fold(causeless, passed, done, HWR_ENDING_CLEAN), UNKNOWN);
    CHECK_FAILS(fold(noise, passed, done, HWR_ENDING_CLEAN), CRASHED);

    hwr_job_result first_wins = fold(step, lost, causeless, HWR_ENDING_TIMED_OUT);
    CHECK_FAILS(first_wins, DEVICE_LOST);
    CHECK(first_wins.failure.vendor_code == 999 && first_wins.step.check == HWR_CHECK_ADAMW,
          "details");
}

static void test_ends_from_outside(void) {
    hwr_job_result killed = fold(step, passed, done, HWR_ENDING_KILLED);
    hwr_attempt attempt = hwr_job_result_attempt(&killed);
    CHECK(attempt.state == HWR_ATTEMPT_NOT_DONE && attempt.reason == HWR_REASON_KILLED, "killed");

    hwr_job_result had_failed = fold(step, lost, step, HWR_ENDING_INTERRUPTED);
    CHECK(hwr_job_result_attempt(&had_failed).state == HWR_ATTEMPT_FAILED, "a fault outlasts it");

    hwr_job_result never_ran = {&hwr_memory_test};
    CHECK(hwr_job_result_attempt(&never_ran).state == HWR_ATTEMPT_NOT_DONE, "zero is no pass");
}

static void test_findings_stay_in_their_room(void) {
    hwr_memtest_state findings = {0};
    const uint32_t offsets[] = {sizeof findings - 8, sizeof findings - 7, UINT32_MAX - 3};
    for (size_t i = 0; i < HWR_COUNT_OF(offsets); i++) {
        hwr_job_result result = {&hwr_memory_test, .findings = &findings};
        hwr_job_result_apply(&result, &(hwr_event)EVENT(FINDINGS, .piece = {offsets[i], 8}));
        CHECK((result.failure.cause == HWR_CAUSE_CRASHED) == (i > 0), "offset %u", offsets[i]);
    }
}

int main(void) {
    test_sequences();
    test_ends_from_outside();
    test_findings_stay_in_their_room();
    return finish_checks();
}
