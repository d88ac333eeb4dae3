#include "fuzz/properties.h"
#include "import/dump.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *text = (const char *)data;
    cJSON *dump =
        hwr_utf8_valid_length(text, size) == size ? hwr_json_parse(text, size, 1).root : NULL;
    hwr_report report = {0};
    hwr_text written = {0};
    if (dump) {
        hwr_dump_import(&report, dump);
    }
    if (report.rebuilt) {
        require(!hwr_report_is_valid(&report) && hwr_json_is(report.rebuilt, "result", "not_run"));
        hwr_report_write(&report, &written);
        require_sound(&written);
    }
    hwr_text_free(&written);
    hwr_report_free(&report);
    cJSON_Delete(dump);
    return 0;
}
