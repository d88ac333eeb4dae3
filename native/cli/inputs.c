#include "cli/inputs.h"

#include "cli/files.h"
#include "cli/terminal.h"

#include <stdint.h>
#include <string.h>

static hwr_droppable check_in_any_format(const char *name) {
    hwr_droppable best = HWR_DROP_UNKNOWN;
    for (const hwr_format *const *format = hwr_formats; *format; format++) {
        hwr_droppable droppable = hwr_drop_check(*format, name);
        best = droppable > best ? droppable : best;
    }
    return best;
}

bool hwr_choices_parse(const hwr_cli_command *command, const hwr_choice_texts *texts,
                       hwr_choices *choices) {
    *choices = (hwr_choices){.drops = {texts->drops.items, texts->drops.count, texts->minimal}};
    for (size_t i = 0; i < texts->drops.count; i++) {
        const char *name = texts->drops.items[i];
        hwr_droppable droppable = check_in_any_format(name);
        if (droppable == HWR_DROP_REQUIRED) {
            return hwr_usage_error(command, "%s cannot be dropped: a report needs it", name);
        }
        if (droppable == HWR_DROP_UNKNOWN) {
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
