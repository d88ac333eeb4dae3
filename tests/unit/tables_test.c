// Every row of the field tables and of the advice is complete.
#include "assess/advice.h"
#include "check.h"
#include "report/report.h"

#include <stdlib.h>
#include <string.h>

static void check_condition(const hwr_field *object, const hwr_condition *condition) {
    if (condition && condition->key) {
        const hwr_field *subject = hwr_field_member(object, condition->key, strlen(condition->key));
        CHECK(subject && subject->kind == HWR_KIND_ENUM, "%s", condition->key);
    }
}

static void check_field(const hwr_format *format, const hwr_field *field, hwr_group parent_group,
                        size_t path_length) {
    const char *name = field->name ? field->name : "(item)";
    // A required field of an optional object goes only with that object.
    bool fits_parent = field->group >= parent_group || field->group == HWR_GROUP_REQUIRED;
    CHECK(field->kind && fits_parent && field->group < HWR_GROUP_END, "%s", name);
    CHECK(path_length < HWR_PATH_SIZE, "%s", name);
    CHECK(!field->fact || hwr_field_at(format, field->fact), "%s", name);
    CHECK(!field->follows || hwr_field_at(format, field->follows), "%s", name);
    if (field->kind == HWR_KIND_NUMBER) {
        // No number has room for a serial, which has 13 digits.
        double steps = field->range.max - field->range.min;
        for (int i = 0; i < field->range.decimals; i++) {
            steps *= 10;
        }
        CHECK(steps > 0 && steps < 1e10 && field->range.significant_digits <= 6, "%s", name);
    }
    if (field->item) {
        CHECK(field->max_items > 0, "%s", name);
        check_field(format, field->item, field->group, path_length);
    }
    for (const hwr_field *member = field->members; member && member->name; member++) {
        CHECK(member->meaning && member->meaning[strlen(member->meaning) - 1] == '.', "%s",
              member->name);
        CHECK(hwr_field_member(field, member->name, strlen(member->name)) == member, "%s twice",
              member->name);
        check_condition(field, member->only_if);
        check_condition(field, member->needed_if);
        check_field(format, member, field->group, path_length + 1 + strlen(member->name));
    }
}

// The quick way to see that a number is round must agree with its decimal text.
static void test_rounding(void) {
    const hwr_range ranges[] = {{0, 1e6, 0, 0}, {0, 1e6, 1, 0}, {0, 1e6, 2, 0}, {0, 1e6, 0, 4}};
    for (unsigned i = 0; i < 400000; i++) {
        const hwr_range *range = &ranges[i % 4];
        char text[HWR_NUMBER_SIZE];
        snprintf(text, sizeof text, "%ue-%u", i * 7919 % (i % 3 ? 1000003 : 10007), i / 4 % 9);
        double value = strtod(text, NULL);
        snprintf(text, sizeof text, range->significant_digits ? "%.*e" : "%.*f",
                 range->significant_digits ? 3 : range->decimals, value);
        CHECK(hwr_range_round(range, value) == strtod(text, NULL), "%.17g", value);
    }
}

static void test_a_draft_with_a_wrong_key(void) {
    static const char *const keys[] = {"numa_node", "numa_nod", "model"};
    for (size_t i = 0; i < HWR_COUNT_OF(keys); i++) {
        hwr_draft draft = {0};
        hwr_report report = {0};
        hwr_node root = hwr_draft_root(&draft);
        hwr_draft_string(root, "imported_from", "test_gpu_scripts");
        hwr_draft_term(root, "result", HWR_RESULT_NOT_RUN);
        hwr_draft_bool(root, "hardware_opt_in", true);
        hwr_node gpus = hwr_draft_open(hwr_draft_open(root, "inventory"), "gpus");
        hwr_draft_number(hwr_draft_open(gpus, NULL), keys[i], 1);
        hwr_report_read_draft(&report, &draft);
        CHECK(i == 0 ? hwr_report_is_valid(&report)
                     : !report.rebuilt && strcmp(report.findings.items[0].path, keys[i]) == 0,
              "a number as %s", keys[i]);
        hwr_report_free(&report);
    }
}

int main(void) {
    test_rounding();
    for (const hwr_format *const *format = hwr_formats; *format; format++) {
        check_field(*format, &(*format)->root, HWR_GROUP_REQUIRED, 0);
    }
    for (hwr_problem_kind kind = 1; kind < HWR_PROBLEM_END; kind++) {
        const hwr_problem_row *row = hwr_kind_about(kind);
        bool is_cause = kind < HWR_PROBLEM_OF_CAUSE(HWR_CAUSE_END);
        CHECK(hwr_kind_name(kind) && row->blame && row->blame < HWR_BLAME_NOTHING && row->title &&
                  (!is_cause || (row->happened && row->try_next)),
              "kind %d", kind);
    }
    test_a_draft_with_a_wrong_key();
    return finish_checks();
}
