#include "cli/inputs.h"

#include "cli/files.h"
#include "cli/terminal.h"

#include <stdint.h>
#include <string.h>

// Of a group or a field. It is REQUIRED only if no format can do without the field.
static hwr_group group_of(const char *name) {
    hwr_group group = hwr_term_find(hwr_group_names, name);
    for (const hwr_format *const *format = hwr_formats; *format; format++) {
        const hwr_field *field = hwr_field_at(*format, name);
        group = field && field->group > group ? field->group : group;
    }
    return group;
}

bool hwr_choices_parse(const hwr_cli_command *command, const hwr_choice_texts *texts,
                       hwr_choices *choices) {
    *choices = (hwr_choices){.drops = {texts->drops.items, texts->drops.count, texts->minimal}};
    for (size_t i = 0; i < texts->drops.count; i++) {
        const char *name = texts->drops.items[i];
        hwr_group group = group_of(name);
        if (group == HWR_GROUP_REQUIRED) {
            return hwr_usage_error(command, "%s cannot be dropped: a report needs it", name);
        }
        if (!group) {
            return hwr_usage_error(command, "%s is no group, and no field's path", name);
        }
    }
    return !texts->report || hwr_parse_whole(texts->report, 1, SIZE_MAX, &choices->report_number) ||
           hwr_usage_error(command, "--report takes a whole number, counting from 1");
}

hwr_answer hwr_answer_for_file(hwr_command *command, const char *path, const hwr_choices *choices) {
    hwr_answer answer = {.exit_status = HWR_EXIT_UNUSABLE};
    hwr_text input = {0};
    if (hwr_input_read(path, HWR_INPUT_MAX_BYTES, &input)) {
        answer = hwr_command_run(command, hwr_text_string(&input), input.length, choices);
        hwr_say("%s", hwr_text_string(&answer.words));
    }
    hwr_text_free(&input);
    return answer;
}

int hwr_answer_write(hwr_answer *answer, const char *path) {
    bool has_output = answer->output.length || answer->output.failed;
    bool is_written = !has_output || hwr_output_write(path, &answer->output, HWR_MODE_SHARED);
    hwr_answer_free(answer);
    return is_written ? answer->exit_status : HWR_EXIT_UNUSABLE;
}

bool hwr_thresholds_read(const char *path, hwr_thresholds *thresholds) {
    hwr_text file = {0}, problem = {0};
    hwr_findings findings = {0};
    bool is_sound = hwr_input_read(path, HWR_INPUT_MAX_BYTES, &file);
    const char *text = hwr_text_string(&file);
    size_t length = file.length;
    is_sound = is_sound && hwr_input_open(&text, &length, &findings) &&
               hwr_thresholds_parse(text, length, thresholds, &problem);
    if (findings.count || problem.length) {
        hwr_say("hwreport: %s: %s\n", path,
                findings.count ? findings.items->message : problem.data);
    }
    hwr_findings_free(&findings);
    hwr_text_free(&file);
    hwr_text_free(&problem);
    return is_sound;
}

bool hwr_fail_on_parse(const hwr_cli_command *command, const char *text, bool *fails_on_warning) {
    *fails_on_warning = text != NULL;
    return !text || strcmp(text, "warning") == 0 ||
           hwr_usage_error(command, "--fail-on takes warning. A worse verdict always fails");
}
