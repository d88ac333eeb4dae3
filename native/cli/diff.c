#include "present/diff.h"
#include "cli/files.h"
#include "cli/inputs.h"
#include "cli/terminal.h"

static const char help[] = "OLD NEW\n\n"
                           "Says what changed between two attempts: the outcome, the versions, the "
                           "setup, and figures that\n"
                           "moved by more than their spread. It prints nothing if none did. Of "
                           "several reports in an input,\n"
                           "it takes the last. - is standard input.\n\n"
                           "Exit status: 0 no change; 1 changes; 2 unreadable, or no report.\n\n"
                           "Example:\n"
                           "  hwreport diff before.json after.json\n";

static int run(char **arguments) {
    hwr_words inputs;
    if (!hwr_arguments_parse(&hwr_cli_diff, arguments, (hwr_option[]){{0}}, &inputs, 2, 2)) {
        return HWR_EXIT_UNUSABLE;
    }
    hwr_text old = {0}, new = {0};
    hwr_answer answer = {.exit_status = HWR_EXIT_UNUSABLE};
    if (hwr_path_is_standard(inputs.items[0]) && hwr_path_is_standard(inputs.items[1])) {
        hwr_usage_error(&hwr_cli_diff, "only one of OLD and NEW can be standard input");
    } else if (hwr_input_read(inputs.items[0], HWR_INPUT_MAX_BYTES, &old) &&
               hwr_input_read(inputs.items[1], HWR_INPUT_MAX_BYTES, &new)) {
        answer = hwr_diff_run(&old, &new);
        hwr_say("%s", hwr_text_string(&answer.words));
    }
    hwr_text_free(&old);
    hwr_text_free(&new);
    return hwr_answer_write(&answer, NULL);
}

const hwr_cli_command hwr_cli_diff = {"diff", "say what changed between two attempts", help, run};
