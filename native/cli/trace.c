// `trace show` and `trace export`.
#include "cli/trace.h"

#include "cli/files.h"
#include "cli/terminal.h"
#include "present/commands.h"
#include "trace/reader/trace.h"

#include <errno.h>
#include <string.h>

static const char help[] =
    "record --dir DIR [OPTIONS] -- COMMAND...\n"
    "       hwreport trace show [--all] [--json] [--output FILE] DIR\n"
    "       hwreport trace export [--output FILE] DIR\n\n"
    "Traces NCCL's collectives, and the InfiniBand events of each, on an unmodified NCCL.\n"
    "A trace is for local eyes. `hwreport run --include-trace DIR` makes a summary to publish.\n\n"
    "record runs a job, which keeps its output, its signals and its exit status.\n"
    "  --dir DIR        where each process writes its file; use a new one for each job\n"
    "  --max-size SIZE  of each file, from 64K to 64G (default: 256M). The oldest events go first\n"
    "  --kernels        time every rank, over NVLink too. This can slow the job, most\n"
    "                   of all one that uses CUDA graphs\n"
    "  --preload        load the verbs shim first, for a job that would go round it\n\n"
    "show names a failure, a hang, and a slow rank or link, and then gives the figures.\n"
    "export writes a timeline that Perfetto opens.\n"
    "  --all            do not shorten long tables\n"
    "  --json           show it all as JSON\n"
    "  --output FILE    write a new file, in place of standard output\n\n"
    "Exit status: the job's for record; otherwise 0 read, 2 unreadable.\n\n"
    "Examples:\n"
    "  srun hwreport trace record --dir traces -- python train.py\n"
    "  hwreport trace show traces\n"
    "  hwreport trace export --output timeline.json traces\n";

bool hwr_cli_becomes_job(char **argv) {
    return argv[0] && argv[1] && argv[2] && strcmp(argv[1], "trace") == 0 &&
           strcmp(argv[2], "record") == 0;
}

static void say_problem(hwr_text *problem) {
    if (problem->length) {
        hwr_say("hwreport: %s\n", hwr_text_string(problem));
    }
    hwr_text_free(problem);
}

static bool open_trace(const char *folder, hwr_traces *traces) {
    hwr_text problem = {0};
    bool is_open = hwr_traces_open(traces, folder, &problem);
    say_problem(&problem);
    return is_open;
}

// Those of the folder, and of its jobs from `first_job` on.
static void say_notes(const hwr_traces *traces, size_t first_job) {
    hwr_text notes = {0};
    hwr_traces_print_notes(traces, &notes);
    for (size_t i = first_job; i < traces->jobs.count; i++) {
        hwr_trace_print_notes(&traces->jobs.items[i], &notes);
    }
    if (notes.length) {
        hwr_say_in_tone(HWR_VERDICT_WARNING, hwr_text_string(&notes));
    }
    hwr_text_free(&notes);
}

bool hwr_cli_include_trace(const char *folder, hwr_node report) {
    hwr_traces traces = {0};
    bool is_open = open_trace(folder, &traces);
    if (is_open) {
        size_t last_job = traces.jobs.count - 1;
        hwr_trace_summarize(&traces.jobs.items[last_job], report);
        hwr_say_in_tone(HWR_VERDICT_NONE,
                        "--include-trace implies --include-hardware. A trace's summary can reveal "
                        "the model, and make this machine recognisable.");
        say_notes(&traces, last_job);
        if (last_job) {
            hwr_say_in_tone(HWR_VERDICT_WARNING, "The summary is of the job that started last.");
        }
    }
    hwr_traces_free(&traces);
    return is_open;
}

static bool show(const hwr_traces *traces, bool is_unabridged, bool is_json, const char *output) {
    hwr_text text = {0};
    if (is_json) {
        hwr_traces_write_json(traces, &text);
    } else {
        hwr_traces_print(traces, is_unabridged, &text);
    }
    return hwr_output_write(output, &text, HWR_MODE_PRIVATE);
}

static bool write_piece(const hwr_text *piece, void *descriptor) {
    return hwr_output_piece(*(const int *)descriptor, piece);
}

static bool write_timeline(int descriptor, void *traces) {
    hwr_text problem = {0};
    bool is_written = hwr_traces_export(traces, write_piece, &descriptor, &problem);
    int error = problem.length ? EIO : errno;
    say_problem(&problem);
    errno = error;
    return is_written;
}

static bool export(hwr_traces *traces, const char *output) {
    hwr_say("A timeline names hosts and exact sizes. It is for local eyes: do not publish it.\n");
    say_notes(traces, 0);
    return hwr_output_stream(output, write_timeline, traces, HWR_MODE_PRIVATE);
}

static int read_trace(char **arguments, bool is_export) {
    hwr_words folders = {0};
    hwr_traces traces = {0};
    const char *output = NULL;
    bool is_unabridged = false, is_json = false;
    const hwr_option to_file = {"--output", .value = &output};
    const hwr_option of_show[] = {
        {"--all", .flag = &is_unabridged}, {"--json", .flag = &is_json}, to_file, {0}};
    const hwr_option of_export[] = {to_file, {0}};
    const hwr_option *options = is_export ? of_export : of_show;
    if (!hwr_arguments_parse(&hwr_cli_trace, arguments, options, &folders, 0, 1)) {
        return HWR_EXIT_UNUSABLE;
    }
    if (!folders.count) {
        hwr_usage_error(&hwr_cli_trace, "the trace's folder is needed");
        return HWR_EXIT_UNUSABLE;
    }
    bool is_done =
        hwr_output_check(output) && open_trace(folders.items[0], &traces) &&
        (is_export ? export(&traces, output) : show(&traces, is_unabridged, is_json, output));
    hwr_traces_free(&traces);
    return is_done ? HWR_EXIT_OK : HWR_EXIT_UNUSABLE;
}

static int trace(char **arguments) {
    const char *action = arguments[0] ? arguments[0] : "";
    if (strcmp(action, "record") == 0) {
        return hwr_cli_trace_record(arguments + 1);
    }
    if (strcmp(action, "show") == 0 || strcmp(action, "export") == 0) {
        return read_trace(arguments + 1, strcmp(action, "export") == 0);
    }
    hwr_usage_error(&hwr_cli_trace, "trace needs one of record, show and export");
    return HWR_EXIT_UNUSABLE;
}

const hwr_cli_command hwr_cli_trace = {"trace", "trace a job's NCCL and InfiniBand traffic", help,
                                       trace};
