#include "present/notices.h"

#include "assess/words.h"

#include <stdlib.h>
#include <string.h>

// Devices whose figures all differ would each have a sentence. The tables have the rest.
#define MOST_LIKE_SENTENCES 3

// Fewer are listed one by one.
#define SHORTEST_RANGE 4

typedef struct {
    const char *names[HWR_MAX_DEVICES];
    size_t count;
} device_list;

// With `like`, only those that have these particulars.
static device_list list_devices(hwr_problem_group group, const hwr_particulars *like) {
    device_list list = {.count = 0};
    for (const hwr_problem *problem = group.first; problem < group.end; problem++) {
        const char *name = hwr_problem_device_name(problem);
        bool is_new = name && (!list.count || list.names[list.count - 1] != name);
        if (is_new && list.count < HWR_MAX_DEVICES &&
            (!like || hwr_particulars_are_same(like, &problem->particulars))) {
            list.names[list.count++] = name;
        }
    }
    return list;
}

static bool is_next_device(const char *name, const char *after) {
    hwr_request one = hwr_request_parse(name), other = hwr_request_parse(after);
    return one.kind == HWR_REQUEST_INDEX && other.kind == HWR_REQUEST_INDEX &&
           one.backend == other.backend && one.index == other.index + 1;
}

// A back end's name alone stands for a GPU that it did not list.
static bool is_backend_alone(const char *name) {
    hwr_request request = hwr_request_parse(name);
    return request.kind == HWR_REQUEST_FIRST && hwr_backend_rows[request.backend].has_gpus;
}

// Such as "cuda:0 to cuda:3, cuda:5 and cuda:7".
static void put_devices(hwr_text *text, const device_list *list) {
    hwr_text_put(text, list->count ? "" : "a GPU");
    for (size_t first = 0; first < list->count;) {
        size_t end = first + 1;
        while (end < list->count && is_next_device(list->names[end], list->names[end - 1])) {
            end++;
        }
        if (end - first < SHORTEST_RANGE) {
            end = first + 1;
        }
        if (first) {
            hwr_text_put(text, end == list->count ? " and " : ", ");
        }
        hwr_text_format(text, is_backend_alone(list->names[first]) ? "the %s GPU" : "%s",
                        list->names[first]);
        if (end > first + 1) {
            hwr_text_format(text, " to %s", list->names[end - 1]);
        }
        first = end;
    }
}

static void put_shared_sentence(hwr_text *text, hwr_problem_group group,
                                const hwr_particulars *particulars) {
    device_list list = list_devices(group, particulars);
    hwr_text devices = {0}, opening = {0};
    hwr_text_put(&devices, list.count > 1 ? "each of " : "");
    put_devices(&devices, &list);
    hwr_text_put(&opening, hwr_text_string(&devices));
    bool opens_with_a_name = list.count == 1 && !is_backend_alone(list.names[0]);
    if (!opens_with_a_name && opening.length) {
        opening.data[0] = (char)(opening.data[0] - 'a' + 'A');
    }
    hwr_text_put(text, text->length ? " " : "");
    hwr_particulars_put(text, particulars, hwr_text_string(&devices), hwr_text_string(&opening));
    text->failed |= devices.failed || opening.failed;
    hwr_text_free(&devices);
    hwr_text_free(&opening);
}

static void put_particulars(hwr_text *text, hwr_problem_group group) {
    const hwr_particulars *said[4 * HWR_FIGURE_END];
    size_t said_count = 0;
    bool has_more = false;
    for (const hwr_problem *problem = group.first; problem < group.end; problem++) {
        const hwr_particulars *own = &problem->particulars;
        bool is_new = own->sentence != NULL;
        size_t alike = 0;
        for (size_t i = 0; is_new && i < said_count; i++) {
            is_new = !hwr_particulars_are_same(said[i], own);
            alike += said[i]->sentence == own->sentence && said[i]->word == own->word;
        }
        if (is_new && alike < MOST_LIKE_SENTENCES && said_count < HWR_COUNT_OF(said)) {
            said[said_count++] = own;
            put_shared_sentence(text, group, own);
        } else {
            has_more |= is_new;
        }
    }
    hwr_text_put(text, has_more ? " The like holds for the others." : "");
}

static void put_part(hwr_text *text, const char *label, const char *value) {
    if (value) {
        hwr_text_format(text, ", %s %s", label, value);
    }
}

static void put_failed_step(hwr_text *text, const hwr_attempt *failed) {
    const hwr_symptoms *symptoms = &failed->symptoms;
    hwr_text_format(text, "%s at stage %s", hwr_attempt_failure_name(failed), symptoms->stage);
    put_part(text, "check", hwr_term_name(hwr_check_names, symptoms->check));
    put_part(text, "step", hwr_term_name(hwr_operation_names, symptoms->operation));
    put_part(text, "number format", hwr_term_name(hwr_dtype_names, symptoms->dtype));
    put_part(text, "with", symptoms->peer);
    if (symptoms->vendor_code) { // Level Zero's codes are large, and documented in hex
        hwr_text_format(
            text, symptoms->vendor_code > 0xFFFF ? ", vendor code 0x%08x" : ", vendor code %u",
            symptoms->vendor_code);
    }
}

void hwr_title_put(hwr_text *text, hwr_problem_group group, const char *subject) {
    const hwr_problem_row *kind = hwr_kind_about(group.first->kind);
    hwr_dtype shared_dtype = group.first->attempt ? group.first->attempt->symptoms.dtype : 0;
    bool is_pytorchs_alone = !kind->names_pytorch;
    for (const hwr_problem *problem = group.first; problem < group.end; problem++) {
        const hwr_attempt *attempt = problem->attempt;
        if (!attempt || attempt->symptoms.dtype != shared_dtype) {
            shared_dtype = HWR_DTYPE_NONE;
        }
        is_pytorchs_alone &=
            attempt && attempt->means == HWR_MEANS_PYTORCH && attempt->symptoms.cause;
    }
    device_list list = list_devices(group, NULL);
    hwr_text devices = {0};
    put_devices(&devices, &list);
    hwr_sentence_put(text, kind->title,
                     (hwr_mark[]){{"device", subject ? subject : hwr_text_string(&devices)}, {0}});
    if (shared_dtype) {
        hwr_text_format(text, " in %s", hwr_term_name(hwr_dtype_names, shared_dtype));
    }
    hwr_text_put(text, is_pytorchs_alone ? " under PyTorch" : "");
    text->failed |= devices.failed;
    hwr_text_free(&devices);
}

static bool is_explained_as(const hwr_assessment *assessment, const hwr_problem *problem,
                            const hwr_advice *advice) {
    hwr_advice own = hwr_advice_new(assessment, problem);
    bool is_same = strcmp(hwr_text_string(&own.happened), hwr_text_string(&advice->happened)) == 0;
    hwr_advice_free(&own);
    return is_same;
}

// For the first of `left` and those after it that are explained alike. Returns the rest.
static hwr_problem_group add_advice(hwr_notice *notice, const hwr_assessment *assessment,
                                    hwr_problem_group left) {
    hwr_advice advice = hwr_advice_new(assessment, left.first);
    hwr_problem_group alike = {left.first, left.first + 1};
    while (alike.end < left.end && is_explained_as(assessment, alike.end, &advice)) {
        alike.end++;
    }
    hwr_text happened = {.failed = advice.happened.failed};
    if (notice->advice_count) {
        device_list list = list_devices(alike, NULL);
        hwr_text_put(&happened, "On ");
        put_devices(&happened, &list);
        hwr_text_put(&happened, ": ");
    }
    hwr_text_put(&happened, hwr_text_string(&advice.happened));
    put_particulars(&happened, alike);
    hwr_text_free(&advice.happened);
    advice.happened = happened;

    hwr_advice *all = hwr_array_grow(notice->advice, notice->advice_count, sizeof advice);
    notice->title.failed |= !all || advice.happened.failed || advice.try_next.failed;
    if (all) {
        notice->advice = all;
        all[notice->advice_count++] = advice;
    } else {
        hwr_advice_free(&advice);
    }
    return (hwr_problem_group){alike.end, left.end};
}

hwr_notice hwr_notice_new(const hwr_assessment *assessment, hwr_problem_group group) {
    const hwr_problem *first = group.first;
    hwr_notice notice = {first->kind, hwr_verdict_of(first->blame)};
    hwr_title_put(&notice.title, group, NULL);
    if (first->attempt && first->attempt->state == HWR_ATTEMPT_FAILED) {
        put_failed_step(&notice.where, first->attempt);
    }
    while (group.first < group.end) {
        group = add_advice(&notice, assessment, group);
    }
    return notice;
}

void hwr_notice_free(hwr_notice *notice) {
    for (size_t i = 0; i < notice->advice_count; i++) {
        hwr_advice_free(&notice->advice[i]);
    }
    free(notice->advice);
    hwr_text_free(&notice->title);
    hwr_text_free(&notice->where);
}

static void put_notice(hwr_screen screen, const hwr_notice *notice) {
    hwr_text title = {.failed = notice->title.failed}, words = {0};
    hwr_text_format(&title, "%s: %s (%s)", hwr_term_name(hwr_severity_labels, notice->verdict),
                    hwr_text_string(&notice->title), hwr_kind_name(notice->kind));
    for (const hwr_advice *each = notice->advice; each < notice->advice + notice->advice_count;
         each++) {
        hwr_text_format(&words, "%s\n", hwr_text_string(&each->happened));
        if (each->try_next.length) {
            hwr_text_format(&words, "Try this: %s\n", each->try_next.data);
        }
    }
    if (notice->where.length) {
        hwr_text_format(&words, "Where: %s.\n", notice->where.data);
    }
    hwr_screen_take(screen, notice->verdict, &title, 0, 2);
    hwr_screen_take(screen, HWR_VERDICT_NONE, &words, 2, 2);
}

void hwr_notices_put(hwr_screen screen, const hwr_assessment *assessment) {
    hwr_text_put(screen.text, assessment->problem_count ? "\n" : "");
    for (hwr_problem_group group = {0}; hwr_assessment_next_group(assessment, &group);) {
        hwr_notice notice = hwr_notice_new(assessment, group);
        put_notice(screen, &notice);
        hwr_notice_free(&notice);
    }
}
