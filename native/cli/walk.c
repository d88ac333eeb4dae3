// Expands an input that may be a folder.
#include "cli/files.h"
#include "os/files.h"

static bool is_passed_over(const char *member) {
    hwr_file_kind kind = hwr_file_kind_of(member);
    bool is_link_to_folder = kind == HWR_FILE_FOLDER && hwr_file_kind_of_entry(member) != kind;
    // Opening a pipe would wait for ever.
    return *hwr_path_name(member) == '.' || is_link_to_folder || kind == HWR_FILE_OTHER;
}

bool hwr_paths_visit(const char *input, hwr_input_visitor *visit, void *context) {
    hwr_folder folder = {0};
    bool is_folder = !hwr_path_is_standard(input) && hwr_file_kind_of(input) == HWR_FILE_FOLDER &&
                     hwr_folder_read(input, &folder);
    bool goes_on = is_folder || visit(input, context);
    for (size_t i = 0; is_folder && goes_on && i < folder.count; i++) {
        const char *member = folder.paths[i];
        goes_on = is_passed_over(member) || hwr_paths_visit(member, visit, context);
    }
    hwr_folder_free(&folder);
    return goes_on;
}
