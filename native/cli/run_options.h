// The options that `run` and `health` share, and the plan that they make.
#pragma once

#include "cli/arguments.h"
#include "report/draft.h"
#include "run/plan.h"

typedef struct {
    hwr_plan plan;
    const char *output;
    hwr_request meant; // what a mistyped --device may have meant; invalid if nothing
    bool fails_on_warning;
    bool as_json; // for `health`
} hwr_run_choices;

// `command` is one of the two. A trace's summary goes straight into `report`. False after saying
// what is wrong.
bool hwr_run_options_parse(const hwr_cli_command *command, char **arguments, hwr_node report,
                           hwr_run_choices *choices);

// The lines of help for the options that mean the same to both.
void hwr_run_options_put_help(hwr_text *text);

// The same for --device, whose default is named.
void hwr_run_options_put_device_help(hwr_text *text, const char *by_default);

// The same for the options that add a group, which `health` has on.
void hwr_run_options_put_groups_help(hwr_text *text);
