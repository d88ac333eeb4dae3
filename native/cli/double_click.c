
#include "cli/arguments.h"
#include "cli/terminal.h"
#include "os/files.h"
#include "os/install.h"
#include "present/commands.h"

#include <errno.h>
#include <string.h>

// The current folder is the program's own, and may not be writable.
static int test_and_review(void) {
    char folder[HWR_PATH_MAX], report[HWR_PATH_MAX], page[HWR_PATH_MAX];
    // From inside a zip file, Explorer starts a copy of the program alone.
    if (!hwr_install_path(HWR_INSTALL_MODULES, folder) ||
        hwr_file_kind_of(folder) != HWR_FILE_FOLDER) {
        hwr_say("hwreport: the rest of its files are missing. Extract all of the zip file, and "
                "start it from there.\n");
        return HWR_EXIT_UNUSABLE;
    }
    if (!hwr_folder_make_temporary(folder)) {
        hwr_say("hwreport: cannot make a temporary folder: %s\n", strerror(errno));
        return HWR_EXIT_UNUSABLE;
    }
    hwr_path_format(report, "%s\\report.json", folder);
    hwr_path_format(page, "%s\\hwreport-review.html", folder);
    int status = hwr_cli_run.run((char *[]){"--output", report, NULL});
    if (status != HWR_EXIT_UNUSABLE) {
        hwr_cli_review.run((char *[]){"--output", page, report, NULL});
    }
    return status;
}

int hwr_cli_double_click(void) {
    int status = test_and_review();
    hwr_say("\nTo give options, type cmd in the address bar of this program's folder, and run "
            "hwreport there.\nPress Enter to close this window.\n");
    (void)getchar();
    return status;
}
