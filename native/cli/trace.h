// What `main` and `run` need of the `trace` command.
#pragma once

#include "cli/arguments.h"
#include "report/draft.h"

// `trace record` becomes the job, which must get its streams and signals just as they were given.
bool hwr_cli_becomes_job(char **argv);

// Puts a trace's summary in the report of a run, or says why it cannot.
bool hwr_cli_include_trace(const char *folder, hwr_node report);

int hwr_cli_trace_record(char **arguments);
