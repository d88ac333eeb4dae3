#include "intake/damage.h"

#include "json/text.h"

#include <string.h>

// How far on a report's next key is looked for.
#define REACH 400

hwr_names hwr_damage_words = {
    "The quotes have become HTML entities (&quot;). Copy the report from its file, not from a web "
    "page's source or an email.",
    "This has single quotes or True and False, as Python prints, and is not JSON. Copy the report "
    "from its file.",
    "The quotes are escaped, as inside a string or a spreadsheet's cell. Copy the report from its "
    "file.",
    "The quotes have become single curly ones or guillemets, as a word processor makes them. Copy "
    "the report from its file.",
    "A line is broken or cut off here, as when a pager, a terminal or an email wraps long lines. "
    "Copy the report from its file.",
    "A pager's prompt stands inside the report. Copy it from its file, and not from `less` or "
    "`more`.",
    "The report is cut short: its opening brace is missing. Copy all of it again.",
    "The start of the report is missing, with its opening brace. Copy all of it again.",
    "A stray closing brace ends the report here, and the rest of it follows. Copy it again from "
    "its "
    "file.",
    "A comment stands inside the report, which JSON does not allow. Put remarks outside it.",
    "An ellipsis stands for part of the report that was left out. Copy all of it again; `hwreport "
    "sanitize --drop` removes what you would keep back.",
    "A value here has no quotes, as when a placeholder is typed over one to redact it. Copy the "
    "report again; `hwreport sanitize --drop` removes what you would keep back.",
    "A colon or a comma here is a full-width one, as an input method types. Copy the report from "
    "its file.",
    "The line has something before its JSON, such as a line number, a time or a diff's sign. Copy "
    "the "
    "report from its file.",
    "Other text is mixed into the report here. Copy it again from its file.",
    NULL,
};

bool hwr_line_ends_paste(const char *at, const char *end) {
    return hwr_starts_with(at, end, "```") || hwr_starts_with(at, end, "~~~") ||
           hwr_starts_with(at, end, "##") || hwr_starts_with(at, end, "</");
}

// Whether a key or a closing brace comes before the paste ends, or another report starts.
static bool goes_on(const char *at, const char *end, bool within_line) {
    end = end - at > REACH ? at + REACH : end;
    for (bool starts_line = false; at < end; at++) {
        if (hwr_line_ends_paste(at, end) || (*at == '{' && starts_line) ||
            (*at == '\n' && within_line)) {
            return false;
        }
        if (hwr_starts_with(at, end, "\":") || (*at == '}' && !within_line)) {
            return true;
        }
        starts_line = *at == '\n' || (starts_line && (hwr_is_space(*at) || *at == '>'));
    }
    return false;
}

size_t hwr_typeset_quote_length(const char *at, const char *end) {
    static const char *const quotes[] = {"‘", "’", "‚", "«", "»", "‹", "›"};
    for (size_t i = 0; at < end && (unsigned char)*at > '~' && i < HWR_COUNT_OF(quotes); i++) {
        if (hwr_starts_with(at, end, quotes[i])) {
            return strlen(quotes[i]);
        }
    }
    return 0;
}

hwr_damage hwr_damage_of_open_string(const char *at, const char *end) {
    return at < end && goes_on(at + 1, end, false) ? HWR_DAMAGE_WRAPPED : HWR_DAMAGE_NONE;
}

// Such as the `fal` of a `false` whose rest is on the next line.
static bool is_broken_literal(const char *at, const char *end) {
    size_t length = 0;
    while (at + length < end && hwr_is_lower(at[length])) {
        length++;
    }
    return length && at + length < end && (at[length] == '\n' || at[length] == '\r') &&
           (strncmp(at, "true", length) == 0 || strncmp(at, "false", length) == 0);
}

hwr_damage hwr_damage_of_intrusion(const char *at, const char *end, char last, bool starts_line) {
    if (last == '"' && (hwr_starts_with(at, end, "：") || hwr_starts_with(at, end, "，"))) {
        return HWR_DAMAGE_WIDE_PUNCTUATION;
    }
    if (!goes_on(at, end, false)) {
        return HWR_DAMAGE_NONE;
    }
    if (hwr_typeset_quote_length(at, end)) {
        return HWR_DAMAGE_TYPESET_QUOTES;
    }
    if (is_broken_literal(at, end) ||
        (starts_line && hwr_is_digit(last) && (hwr_is_digit(*at) || *at == '.'))) {
        return HWR_DAMAGE_WRAPPED;
    }
    if (starts_line && (*at == ':' || hwr_starts_with(at, end, "--More--") ||
                        hwr_starts_with(at, end, "-- More"))) {
        return HWR_DAMAGE_PAGER;
    }
    if (*at == '\'' || hwr_starts_with(at, end, "True") || hwr_starts_with(at, end, "False")) {
        return HWR_DAMAGE_PYTHON;
    }
    if (last == ':' && !starts_line) {
        return HWR_DAMAGE_BARE_VALUE;
    }
    if (*at == '#' || hwr_starts_with(at, end, "//") || hwr_starts_with(at, end, "/*") ||
        hwr_starts_with(at, end, "<-") || hwr_starts_with(at, end, "<!--")) {
        return HWR_DAMAGE_COMMENT;
    }
    if (hwr_starts_with(at, end, "...") || hwr_starts_with(at, end, "…")) {
        return HWR_DAMAGE_ELLIPSIS;
    }
    return starts_line && goes_on(at, end, true) ? HWR_DAMAGE_PREFIX : HWR_DAMAGE_OTHER_TEXT;
}
