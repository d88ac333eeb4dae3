#include "cli/arguments.h"
#include "cli/files.h"
#include "cli/terminal.h"
#include "compatibility/table.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "[OPTIONS] INPUT...\n\n"
    "Makes a compatibility table that is fit to publish. An input is JSON from `gh`, a\n"
    "report, pasted text, or a folder of those; - is standard input. A repeated report counts "
    "once.\n"
    "An invalid report is left out, and one beside private data gets no link. Both are listed on\n"
    "stderr.\n\n"
    "  --by-model       a row for each GPU, system and back end, in place of each report\n"
    "  --format FORMAT  markdown (the default), csv or json\n"
    "  --evidence FILE  what you reproduced yourself: a JSON list of objects with hardware, os,\n"
    "                   scope and link. Nothing else gives the status independently_reproduced\n"
    "  --output FILE    write a new file, in place of standard output\n\n"
    "Exit status: 0 written; 1 an input is empty or cut short, some of it is past a limit, or the\n"
    "evidence is refused; 2 unreadable.\n\n"
    "Examples:\n"
    "  gh issue list --state all --limit 100000 --json url,author,title,body,comments |\n"
    "      hwreport summarize -\n"
    "  hwreport summarize --format csv --evidence evidence.json reports/\n";

static bool add_file(hwr_table *table, const char *path,
                     void (*add)(hwr_table *, const char *, const char *, size_t)) {
    hwr_text content = {0};
    bool is_read = hwr_input_read(path, HWR_INPUT_MAX_BYTES, &content);
    if (is_read) {
        add(table, path, hwr_text_string(&content), content.length);
    }
    hwr_text_free(&content);
    return is_read;
}

typedef struct {
    hwr_table *table;
    const char *input; // that is being walked
} walk;

static bool add_path(const char *path, void *context) {
    const walk *w = context;
    if (strcmp(path, w->input) == 0) {
        return add_file(w->table, path, hwr_table_add_input);
    }
    if (!add_file(w->table, path, hwr_table_add_member)) {
        hwr_table_add_member(w->table, path, NULL, 0);
    }
    return true;
}

static int summarize(const hwr_words *inputs, const hwr_words *evidence, hwr_table_form form,
                     const char *output) {
    hwr_table table = {0};
    bool is_read = true;
    for (size_t i = 0; is_read && i < evidence->count; i++) {
        is_read = add_file(&table, evidence->items[i], hwr_table_add_evidence);
    }
    for (size_t i = 0; is_read && i < inputs->count; i++) {
        is_read = hwr_paths_visit(inputs->items[i], add_path, &(walk){&table, inputs->items[i]});
    }
    if (!is_read) {
        hwr_table_free(&table);
        return HWR_EXIT_UNUSABLE;
    }
    hwr_answer answer = hwr_table_finish(&table, form);
    int status = answer.exit_status;
    if (answer.output.length && !hwr_output_write(output, &answer.output, HWR_MODE_SHARED)) {
        status = HWR_EXIT_UNUSABLE;
    }
    hwr_say("%s", hwr_text_string(&answer.words));
    hwr_answer_free(&answer);
    return status;
}

static int run(char **arguments) {
    hwr_words inputs = {0}, evidence = {0};
    const char *format_name = "markdown";
    const char *output = NULL;
    bool is_by_model = false;
    const hwr_option options[] = {
        {"--by-model", .flag = &is_by_model},
        {"--format", .value = &format_name},
        {"--evidence", .values = &evidence},
        {"--output", .value = &output},
        {0},
    };
    int status = HWR_EXIT_UNUSABLE;
    if (hwr_arguments_parse(&hwr_cli_summarize, arguments, options, &inputs, 1, SIZE_MAX)) {
        hwr_table_format format = hwr_term_find(hwr_table_format_names, format_name);
        if (!format) {
            hwr_usage_error(&hwr_cli_summarize, "--format takes markdown, csv or json");
        } else if (hwr_output_check(output)) {
            status = summarize(&inputs, &evidence, (hwr_table_form){format, is_by_model}, output);
        }
    }
    free((void *)evidence.items);
    return status;
}

const hwr_cli_command hwr_cli_summarize = {
    "summarize", "make a compatibility table of issues or reports", help, run};
