#include "cli/files.h"

#include "cli/terminal.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

bool hwr_path_is_standard(const char *path) {
    return !path || strcmp(path, "-") == 0;
}

bool hwr_output_piece(int descriptor, const hwr_text *content) {
    if (content->failed) {
        errno = ENOMEM;
        return false;
    }
    return hwr_output_put(descriptor, content->data, content->length);
}

static bool write_all(int descriptor, void *content) {
    return hwr_output_piece(descriptor, content);
}

static bool cannot_write(const char *path) {
    if (errno == EEXIST) {
        hwr_say("hwreport: %s already exists, and is never replaced. Choose a new name.\n", path);
    } else if (errno != EPIPE) {
        hwr_say("hwreport: cannot write %s: %s\n", path, strerror(errno));
    }
    return false;
}

bool hwr_output_check(const char *path) {
    return hwr_path_is_standard(path) || hwr_output_can_create(path) || cannot_write(path);
}

bool hwr_output_write(const char *path, hwr_text *content, unsigned mode) {
    if (content->failed) {
        hwr_text_free(content);
        errno = ENOMEM;
        return cannot_write("the result");
    }
    bool is_written = hwr_output_stream(path, write_all, content, mode);
    hwr_text_free(content);
    return is_written;
}

bool hwr_output_stream(const char *path, hwr_output_source *source, void *context, unsigned mode) {
    if (hwr_path_is_standard(path)) {
        return source(hwr_output_standard(), context) || cannot_write("to standard output");
    }
    return hwr_output_create(path, source, context, mode) || cannot_write(path);
}

bool hwr_input_read(const char *path, size_t limit, hwr_text *content) {
    bool is_standard_input = hwr_path_is_standard(path);
    FILE *file = is_standard_input ? stdin : fopen(path, "rb");
    bool is_read = file != NULL;
    char block[1 << 16];
    while (is_read && content->length <= limit && !feof(file)) {
        hwr_text_add(content, block, fread(block, 1, sizeof block, file));
        is_read = !ferror(file) && !content->failed;
    }
    if (!is_read) {
        hwr_say("hwreport: cannot read %s: %s\n", path, strerror(errno));
    }
    if (file && !is_standard_input) {
        fclose(file);
    }
    return is_read;
}
