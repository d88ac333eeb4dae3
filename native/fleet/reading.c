// Reads the reports in one of a node's files, or says why it cannot.
#include "fleet/files.h"

#include <string.h>

// Such as pdsh's "n2:"; 0 if there is none. A bare number is a label of srun's, which is read
// later.
static size_t host_prefix_length(const char *line) {
    size_t length = strcspn(line, ": {\"\n");
    return line[length] == ':' && length > strspn(line, "0123456789") ? length + 1 : 0;
}

// Only `fleet` does this, as a host's name is private data elsewhere. False if several reported.
static bool blank_host_prefixes(char *text) {
    char host[256] = "";
    for (char *line = text; *line; line += strspn(line, "\n")) {
        size_t length = host_prefix_length(line);
        const char *json = line + length + strspn(line + length, " {");
        if (length && length < sizeof host &&
            strncmp(json, "\"schema\"", strlen("\"schema\"")) == 0) {
            if (*host && strncmp(line, host, length) != 0) {
                return false;
            }
            memcpy(host, line, length);
        }
        line += strcspn(line, "\n");
    }
    for (char *line = text; *host && *line; line += strspn(line, "\n")) {
        if (strncmp(line, host, strlen(host)) == 0) {
            memset(line, ' ', strlen(host));
        }
        line += strcspn(line, "\n");
    }
    return true;
}

void hwr_node_file_read(hwr_node_file *file, hwr_text *content) {
    if (content->length && *content->data != '{' && !blank_host_prefixes(content->data)) {
        file->unread = "several_hosts";
        return;
    }
    hwr_review_read(&file->review, hwr_text_string(content), content->length);
    if (content->length > HWR_INPUT_MAX_BYTES) {
        file->unread = "too_large";
    } else if (file->has_report && (file->review.findings.codes & HWR_BIT(HWR_CODE_ENCODING))) {
        file->unread = "not_utf8";
    }
    for (size_t i = 0; i < file->review.entry_count; i++) {
        if (hwr_report_needs_newer_reader(&file->review.entries[i].report)) {
            file->unread = "newer_release";
        }
    }
}
