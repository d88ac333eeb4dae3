#include "present/screen.h"

// On a narrower terminal, lines are left for it to break.
#define LEAST_ROOM 16

void hwr_screen_paint(hwr_screen screen, hwr_verdict tone, const char *bytes, size_t length) {
    static const char *const colours[HWR_VERDICT_END] = {[HWR_VERDICT_FAULTY] = "\033[1;31m",
                                                         [HWR_VERDICT_UNUSABLE] = "\033[1;31m",
                                                         [HWR_VERDICT_UNTESTED] = "\033[1m",
                                                         [HWR_VERDICT_WARNING] = "\033[33m",
                                                         [HWR_VERDICT_OK] = "\033[1;32m"};
    bool is_coloured = tone && screen.style.has_colour;
    hwr_text_put(screen.text, is_coloured ? colours[tone] : "");
    hwr_text_add(screen.text, bytes, length);
    hwr_text_put(screen.text, is_coloured ? "\033[0m" : "");
}

void hwr_screen_wrap(hwr_screen screen, hwr_verdict tone, const char *lines, int indent, int hang) {
    for (size_t margin = (size_t)indent; *lines; margin = (size_t)hang) {
        size_t width = screen.style.width;
        size_t length =
            hwr_line_fitting_length(lines, width >= margin + LEAST_ROOM ? width - margin : 0);
        hwr_text_format(screen.text, "%*s", length ? (int)margin : 0, "");
        hwr_screen_paint(screen, tone, lines, length);
        hwr_text_put(screen.text, "\n");
        lines += length + (lines[length] != '\0');
    }
}

void hwr_screen_take(hwr_screen screen, hwr_verdict tone, hwr_text *lines, int indent, int hang) {
    hwr_screen_wrap(screen, tone, hwr_text_string(lines), indent, hang);
    screen.text->failed |= lines->failed;
    hwr_text_free(lines);
}
