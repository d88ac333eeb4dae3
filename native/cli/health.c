#include "present/summary.h"

#include "cli/files.h"
#include "cli/run.h"
#include "cli/terminal.h"
#include "present/commands.h"

static const char help[] =
    "[OPTIONS]\n\n"
    "Runs every test on every GPU, and gives one verdict. It is `run --device all` with the\n"
    "inventory, the memory test, the benchmarks and a soak of 60 s. Nothing is uploaded.\n\n";

static unsigned count_hidden_gpus(const hwr_run *run) {
    unsigned count = 0;
    for (hwr_backend_id backend = 0; backend < HWR_BACKEND_END; backend++) {
        for (hwr_kept_reason reason = 0; reason < HWR_KEPT_REASON_COUNT; reason++) {
            count += hwr_run_count_kept(run, backend, reason);
        }
    }
    return count;
}

// Standard output is either the report or the screen, which is then for standard error.
static bool print(const hwr_finished_run *done, bool has_report) {
    hwr_text screen = {0};
    hwr_style style = hwr_style_of(has_report ? HWR_STANDARD_ERROR : HWR_STANDARD_OUTPUT);
    style.width = style.width ? style.width : HWR_USUAL_WIDTH; // a job's log is read by people too
    hwr_health_put((hwr_screen){&screen, style}, done->assessment, count_hidden_gpus(&done->run));
    if (!has_report) {
        return hwr_output_write(NULL, &screen, 0);
    }
    bool is_printed = hwr_run_write_report(done, NULL);
    hwr_say_verbatim(hwr_text_string(&screen), screen.length);
    hwr_text_free(&screen);
    return is_printed;
}

// A file that cannot be written must not cost what is printed.
static int finish(const hwr_finished_run *done) {
    const hwr_run_choices *choices = &done->choices;
    bool has_file = !hwr_path_is_standard(choices->output);
    bool is_saved = !has_file || hwr_run_write_report(done, choices->output);
    bool is_printed = print(done, choices->as_json || (choices->output && !has_file));
    hwr_cli_tell_notes(&done->run);
    if (is_saved && has_file) {
        hwr_run_tell_next_step(choices->output);
    }
    if (!is_saved || !is_printed) {
        return HWR_EXIT_UNUSABLE;
    }
    return hwr_policy_health_exit(done->assessment->blame, choices->fails_on_warning);
}

static int health(char **arguments) {
    return hwr_run_command(&hwr_cli_health, arguments, finish);
}

const hwr_cli_command hwr_cli_health = {"health",
                                        "run every test on every GPU, and give one verdict", help,
                                        health, hwr_health_put_help};
