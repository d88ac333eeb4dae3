// What `run` and `health` both do: read the options, test the devices, and make a report.
#pragma once

#include "assess/assessment.h"
#include "cli/run_options.h"
#include "report/report.h"
#include "run/run.h"

typedef struct {
    hwr_run_choices choices;
    hwr_run run;
    hwr_report report;
    hwr_assessment *assessment;
} hwr_finished_run;

// Gives the exit status, which is that of `finish` if there is a report.
int hwr_run_command(const hwr_cli_command *command, char **arguments,
                    int (*finish)(const hwr_finished_run *done));

// To a new file, or to standard output for NULL.
bool hwr_run_write_report(const hwr_finished_run *done, const char *path);

// Says how to review the report at `path`.
void hwr_run_tell_next_step(const char *path);
