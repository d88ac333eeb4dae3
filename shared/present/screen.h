// Text for a terminal: wrapped between words, and coloured by verdict.
#pragma once

#include "terms.h"
#include "json/text.h"

// Zeroed, it is for a file or a pipe.
typedef struct {
    size_t width; // 0 for no limit
    bool has_colour;
} hwr_style;

typedef struct {
    hwr_text *text;
    hwr_style style;
} hwr_screen;

// A `tone` of NONE is plain.
void hwr_screen_paint(hwr_screen screen, hwr_verdict tone, const char *bytes, size_t length);

// Ends each of `lines`. The first has `indent` spaces before it, and every later one `hang`.
void hwr_screen_wrap(hwr_screen screen, hwr_verdict tone, const char *lines, int indent, int hang);

// The same for a text, which it frees.
void hwr_screen_take(hwr_screen screen, hwr_verdict tone, hwr_text *lines, int indent, int hang);
