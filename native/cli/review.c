#include "cli/files.h"
#include "cli/inputs.h"
#include "cli/terminal.h"
#include "os/files.h"
#include "os/install.h"
#include "os/self.h"

#include <stdlib.h>
#include <string.h>

// A copy of the page holds its report as the text of #paste, the page's only text area. After that
// stands what was removed.
#define CLEANING_GOES_AT "<!--cleaning-->"
#define REPORT_GOES_AT "</textarea>"

static const char help[] =
    "[OPTIONS] [INPUT]\n\n"
    "Opens the offline page, where you see exactly what you would publish and can remove fields.\n"
    "With an input, it first writes a copy of the page that holds the sanitized report alone.\n"
    "With no display, it says how to copy the page to a desktop. It starts no server.\n\n"
    "  --output FILE  where to write the copy (default: hwreport-review.html, here)\n"
    "  --report N     of several reports, take number N and not the last\n\n"
    "Exit status: 0 done; 1 no report can be made of it; 2 unreadable.\n\n"
    "Example:\n"
    "  hwreport review report.json\n";

static void open_page(const char *page) {
    char path[HWR_PATH_MAX];
    if (!hwr_path_resolve(page, path)) {
        return;
    }
    if (hwr_self_start_browser(path)) {
        hwr_say("Opening %s. If no window appears, open that file in a browser.\n", path);
        return;
    }
    if (HWR_IS_WINDOWS && !getenv("SSH_CONNECTION")) {
        hwr_say("No browser could be started. Open this file in one: %s\n", path);
        return;
    }
    hwr_text word = hwr_shell_word(path);
    hwr_say("The page is one file, and works offline: %s\n"
            "No browser can be opened here. Copy the file to a desktop and open it there:\n"
            "  scp THIS_MACHINE:%s .\n",
            path, hwr_text_string(&word));
    hwr_text_free(&word);
}

static void choose_new_name(char path[HWR_PATH_MAX]) {
    hwr_path_format(path, "hwreport-review.html");
    for (unsigned number = 2; hwr_file_kind_of_entry(path) != HWR_FILE_ABSENT; number++) {
        hwr_path_format(path, "hwreport-review-%u.html", number);
    }
}

// Copies the page from `rest` up to `place`, and then `text` as HTML.
static void fill_in(hwr_text *copy, const char *rest, const char *place, const hwr_text *text) {
    hwr_text_add(copy, rest, (size_t)(place - rest));
    for (const char *at = hwr_text_string(text); *at; at++) {
        const char *entity = *at == '<' ? "&lt;" : *at == '&' ? "&amp;" : NULL;
        hwr_text_add(copy, entity ? entity : at, entity ? strlen(entity) : 1);
    }
}

static bool write_copy(const char *page_path, const hwr_answer *answer, const char *output) {
    hwr_text page = {0}, copy = {0};
    bool is_written = hwr_input_read(page_path, HWR_INPUT_MAX_BYTES, &page);
    const char *report = strstr(hwr_text_string(&page), REPORT_GOES_AT);
    const char *rest = report ? strstr(report, CLEANING_GOES_AT) : NULL;
    if (is_written && !rest) {
        hwr_say("hwreport: %s is damaged. Build or install hwreport again.\n", page_path);
    } else if (is_written) {
        fill_in(&copy, page.data, report, &answer->output);
        fill_in(&copy, report, rest, &answer->cleaning);
        hwr_text_put(&copy, rest);
        is_written = hwr_output_write(output, &copy, HWR_MODE_PRIVATE);
    }
    hwr_text_free(&page);
    return is_written && rest;
}

static int review(const char *input, const hwr_choices *choices, const char *output) {
    char page[HWR_PATH_MAX], fresh[HWR_PATH_MAX];
    if (!hwr_install_path(HWR_INSTALL_PAGE, page) || !hwr_file_is_readable(page)) {
        hwr_say("hwreport: there is no page in share/hwreport. Keep all of a package's folder "
                "together. A build from source needs Emscripten for it. `hwreport show` and "
                "`hwreport sanitize` need no page.\n");
        return HWR_EXIT_UNUSABLE;
    }
    if (!input && !output) {
        open_page(page);
        return HWR_EXIT_OK;
    }
    if (!output) {
        choose_new_name(fresh);
        output = fresh;
    }
    if (!hwr_output_check(output)) {
        return HWR_EXIT_UNUSABLE;
    }
    hwr_answer answer = input ? hwr_answer_for_file(hwr_command_sanitize, input, choices)
                              : (hwr_answer){.exit_status = HWR_EXIT_OK};
    int status = answer.exit_status;
    if (status == HWR_EXIT_OK && !write_copy(page, &answer, output)) {
        status = HWR_EXIT_UNUSABLE;
    } else if (status == HWR_EXIT_OK && !hwr_path_is_standard(output)) {
        open_page(output);
    }
    hwr_answer_free(&answer);
    return status;
}

static int run(char **arguments) {
    hwr_choice_texts texts = {0};
    hwr_choices choices;
    hwr_words inputs = {0};
    const char *output = NULL;
    const hwr_option options[] = {
        {"--output", .value = &output}, {"--report", .value = &texts.report}, {0}};
    if (!hwr_arguments_parse(&hwr_cli_review, arguments, options, &inputs, 0, 1) ||
        !hwr_choices_parse(&hwr_cli_review, &texts, &choices)) {
        return HWR_EXIT_UNUSABLE;
    }
    return review(inputs.count ? inputs.items[0] : NULL, &choices, output);
}

const hwr_cli_command hwr_cli_review = {"review", "see what you would publish, in an offline page",
                                        help, run};
