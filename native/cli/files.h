// Reading inputs and writing results. Each function says what went wrong itself.
#pragma once

#include "os/output.h"
#include "json/text.h"

// NULL and "-" are standard input or output.
bool hwr_path_is_standard(const char *path);

// Whether a new file could be made at `path`.
bool hwr_output_check(const char *path);

// Makes a new file, whole or not at all. It never replaces a file or follows a link. Frees
// `content`.
bool hwr_output_write(const char *path, hwr_text *content, unsigned mode);

// The same, for a result too long to hold.
bool hwr_output_stream(const char *path, hwr_output_source *source, void *context, unsigned mode);
bool hwr_output_piece(int descriptor, const hwr_text *content);

// Reads a file, or standard input for "-", but stops a little past `limit`.
bool hwr_input_read(const char *path, size_t limit, hwr_text *content);

typedef bool hwr_input_visitor(const char *path, void *context);

// Visits `input` itself, unless it is a folder. Then it visits the regular files below it, sorted
// by the bytes of their names. It passes over hidden names, and links to folders, which can form a
// loop. A missing file or an unreadable folder is visited, so that reading it says what is wrong.
// False if `visit` returned false, which stops the walk.
bool hwr_paths_visit(const char *input, hwr_input_visitor *visit, void *context);
