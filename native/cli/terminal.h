// Words for people, on stderr. Escapes are written only to a terminal, and never under NO_COLOR.
#pragma once

#include "os/terminal.h"
#include "present/screen.h"

// Of a terminal that does not say.
#define HWR_USUAL_WIDTH 80

hwr_style hwr_style_of(hwr_standard_stream stream);

// Control characters in the arguments, such as a file's name, are shown as `?`.
void hwr_say(const char *format, ...) HWR_PRINTF(1, 2);

// For what a worker prints.
void hwr_say_verbatim(const char *bytes, size_t length);

// Says lines of prose, wrapped to a terminal's width.
void hwr_say_in_tone(hwr_verdict tone, const char *lines);

// Whether it is time to show progress again. Into a pipe, that is only now and then.
bool hwr_progress_is_due(double elapsed_s);

// Shows a line, or a heading and its rows, that the next call replaces.
void hwr_progress_show(const char *lines);
void hwr_progress_clear(void);

// `text` as one word of a shell command. The caller frees it.
hwr_text hwr_shell_word(const char *text);
