// What the commands that read a report have in common.
#pragma once

#include "assess/thresholds.h"
#include "cli/arguments.h"
#include "present/commands.h"

// The values of --drop, --minimal and --report, as they were typed.
typedef struct {
    hwr_words drops;
    bool minimal;
    const char *report;
} hwr_choice_texts;

// False after a usage error, which it has printed. `choices` borrows from `texts`.
bool hwr_choices_parse(const hwr_cli_command *command, const hwr_choice_texts *texts,
                       hwr_choices *choices);

// Runs a command of shared/ on a file, and says its words. The caller frees the answer.
hwr_answer hwr_answer_for_file(hwr_command *command, const char *path, const hwr_choices *choices);

// Writes the answer's output, if it has any, and frees the answer. Returns the exit status.
int hwr_answer_write(hwr_answer *answer, const char *path);

// A site's file of minimums. False after saying what is wrong with it.
bool hwr_thresholds_read(const char *path, hwr_thresholds *thresholds);

// The value of --fail-on, or NULL. False after a usage error, which it has printed.
bool hwr_fail_on_parse(const hwr_cli_command *command, const char *text, bool *fails_on_warning);
