#include "cli/files.h"
#include "cli/inputs.h"

#include <string.h>

static const char help[] =
    "[FORMAT]\n\n"
    "Prints the JSON Schema of hwreport.v1, or of dbmoe.hardware-report.v1.\n\n"
    "Example:\n"
    "  hwreport schema > hwreport.schema.json\n";

static int run(char **arguments) {
    hwr_words names;
    if (!hwr_arguments_parse(&hwr_cli_schema, arguments, (hwr_option[]){{0}}, &names, 0, 1)) {
        return HWR_EXIT_UNUSABLE;
    }
    for (const hwr_format *const *format = hwr_formats; *format; format++) {
        if (!names.count || strcmp((*format)->schema, names.items[0]) == 0) {
            hwr_text schema = {0};
            hwr_schema_write(*format, &schema);
            return hwr_output_write(NULL, &schema, 0) ? HWR_EXIT_OK : HWR_EXIT_UNUSABLE;
        }
    }
    hwr_usage_error(&hwr_cli_schema, "there is no format %s", names.items[0]);
    return HWR_EXIT_UNUSABLE;
}

const hwr_cli_command hwr_cli_schema = {"schema", "print the report's JSON Schema", help, run};
