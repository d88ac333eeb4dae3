#include "cli/terminal.h"

#include "os/system.h"

#include <stdlib.h>
#include <string.h>

#define QUIET_START_S 0.3
#define TERMINAL_INTERVAL_S 0.1
#define PIPE_INTERVAL_S 10.0

static int progress_width, progress_lines; // of what is showing
static double progress_shown_s;

void hwr_say(const char *format, ...) {
    hwr_text words = {0};
    va_list arguments;
    va_start(arguments, format);
    hwr_text_vformat(&words, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < words.length; i++) {
        unsigned char byte = (unsigned char)words.data[i];
        if ((byte < ' ' && byte != '\n') || byte == 0x7F) {
            words.data[i] = '?';
        }
    }
    hwr_say_verbatim(hwr_text_string(&words), words.length);
    hwr_text_free(&words);
}

void hwr_say_verbatim(const char *bytes, size_t length) {
    hwr_progress_clear();
    hwr_terminal_put(bytes, length);
}

hwr_style hwr_style_of(hwr_standard_stream stream) {
    const char *refusal = getenv("NO_COLOR");
    bool is_present = hwr_terminal_is_present(stream);
    size_t width = hwr_terminal_width(stream);
    return (hwr_style){is_present && !width ? HWR_USUAL_WIDTH : width,
                       !(refusal && *refusal) && hwr_terminal_takes_escapes(stream)};
}

static bool uses_escapes(void) {
    return hwr_style_of(HWR_STANDARD_ERROR).has_colour;
}

void hwr_say_in_tone(hwr_verdict tone, const char *lines) {
    hwr_text text = {0};
    hwr_screen_wrap((hwr_screen){&text, hwr_style_of(HWR_STANDARD_ERROR)}, tone, lines, 0, 0);
    hwr_say_verbatim(hwr_text_string(&text), text.length);
    hwr_text_free(&text);
}

bool hwr_progress_is_due(double elapsed_s) {
    double interval_s =
        hwr_terminal_is_present(HWR_STANDARD_ERROR) ? TERMINAL_INTERVAL_S : PIPE_INTERVAL_S;
    progress_shown_s = elapsed_s < progress_shown_s ? 0 : progress_shown_s;
    bool is_due = elapsed_s >= QUIET_START_S && elapsed_s - progress_shown_s >= interval_s;
    progress_shown_s = is_due ? elapsed_s : progress_shown_s;
    return is_due;
}

// Goes back to the first line of the progress. The cursor is on its last.
static void put_return(hwr_text *text) {
    hwr_text_format(text, progress_lines > 1 ? "\r\033[%dA" : "\r", progress_lines - 1);
}

static void put_out(hwr_text *text) {
    hwr_terminal_put(hwr_text_string(text), text->length); // at once, or it would flicker
    hwr_text_free(text);
}

// Without escapes nothing can go back up, so the lines take turns on one.
static const char *line_in_turn(const char *lines) {
    size_t count = 0;
    for (const char *at = strchr(lines, '\n'); at; at = strchr(at + 1, '\n')) {
        count++;
    }
    for (size_t left = count ? 1 + (size_t)progress_shown_s % count : 0; left; left--) {
        lines = strchr(lines, '\n') + 1;
    }
    return lines;
}

void hwr_progress_show(const char *lines) {
    if (!hwr_terminal_is_present(HWR_STANDARD_ERROR)) {
        hwr_say("%s\n", lines);
        return;
    }
    size_t width = hwr_terminal_width(HWR_STANDARD_ERROR);
    hwr_text text = {0};
    put_return(&text);
    hwr_text_put(&text, progress_lines > 1 && !strchr(lines, '\n') ? "\033[J" : "");
    progress_lines = 0;
    for (const char *at = uses_escapes() ? lines : line_in_turn(lines); at;) {
        size_t length = strcspn(at, "\n");
        int shown = (int)(width && length >= width ? width - 1 : length);
        progress_width = shown > progress_width ? shown : progress_width;
        hwr_text_format(&text, "%s%-*.*s", progress_lines++ ? "\n" : "", progress_width, shown, at);
        at = at[length] && uses_escapes() ? at + length + 1 : NULL;
    }
    put_out(&text);
}

void hwr_progress_clear(void) {
    if (progress_lines) {
        hwr_text text = {0};
        put_return(&text);
        hwr_text_format(&text, progress_lines > 1 ? "\033[J" : "%*s\r", progress_width, "");
        put_out(&text);
        progress_width = progress_lines = 0;
    }
}

hwr_text hwr_shell_word(const char *text) {
    hwr_text word = {0};
    bool is_plain = true;
    for (const char *at = text; *at; at++) {
        is_plain &= hwr_is_alnum(*at) || strchr(HWR_BY_SYSTEM("_./+-", "_./+-:\\"), *at);
    }
    // Only double quotes serve both cmd and PowerShell, and no name on Windows holds one.
    const char *quote = is_plain ? "" : HWR_BY_SYSTEM("'", "\"");
    hwr_text_format(&word, "%s%s", quote, *text == '-' ? "./" : "");
    for (const char *at = text; *at; at++) {
        hwr_text_format(&word, *at == *quote ? "'\\%c'" : "%c", *at);
    }
    hwr_text_put(&word, quote);
    return word;
}
