#include "cli/files.h"
#include "cli/inputs.h"
#include "cli/terminal.h"

#include <stdint.h>

static const char help[] =
    "[--json] INPUT...\n\n"
    "Checks every report in each input, and looks for private data around them. An input is a\n"
    "report, pasted text, JSON from `gh issue view` or `gh issue list`, or an Actions event file;\n"
    "- is standard input. A rejected key or value is never repeated.\n\n"
    "  --json  print one line of JSON for each input\n\n"
    "Exit status: 0 all valid and clean; 1 invalid, none found, or private data; 2 unreadable.\n\n"
    "Examples:\n"
    "  hwreport validate report.json\n"
    "  gh issue view 12 --json url,author,title,body,comments | hwreport validate --json -\n";

static int validate_file(const char *path, const hwr_choices *choices, bool is_named) {
    hwr_text input = {0};
    hwr_answer answer;
    if (hwr_input_read(path, HWR_INPUT_MAX_BYTES, &input)) {
        answer =
            hwr_command_run(hwr_command_validate, hwr_text_string(&input), input.length, choices);
        is_named &= answer.words.length > 0;
        hwr_say("%s%s%s", is_named ? path : "", is_named ? ": " : "",
                hwr_text_string(&answer.words));
    } else {
        answer = hwr_answer_for_unreadable(choices);
    }
    hwr_text_free(&input);
    return hwr_answer_write(&answer, NULL);
}

static int run(char **arguments) {
    hwr_choices choices = {0};
    hwr_words inputs = {0};
    const hwr_option options[] = {{"--json", .flag = &choices.json}, {0}};
    if (!hwr_arguments_parse(&hwr_cli_validate, arguments, options, &inputs, 1, SIZE_MAX)) {
        return HWR_EXIT_UNUSABLE;
    }
    int worst = HWR_EXIT_OK;
    for (size_t i = 0; i < inputs.count; i++) {
        int status = validate_file(inputs.items[i], &choices, inputs.count > 1);
        worst = status > worst ? status : worst;
    }
    return worst;
}

const hwr_cli_command hwr_cli_validate = {
    "validate", "check reports, and look for private data around them", help, run};
