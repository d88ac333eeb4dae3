#include "scan/leak_scan.h"

#define REACH_BEHIND 128
#define REACH_OF_A_PROMPT 32

hwr_scan *hwr_take(hwr_scan *scan, const char *punctuation) {
    const char *at = scan->start = scan->at;
    while (at < scan->limit && (hwr_is_alnum(*at) || hwr_is_one_of(*at, punctuation))) {
        at++;
    }
    scan->at = at - (at > scan->start && hwr_is_one_of(at[-1], ".,"));
    return scan;
}

hwr_scan *hwr_take_hosts(hwr_scan *scan) {
    hwr_scan first = *scan;
    char next = hwr_ahead(hwr_take(&first, "._-"), 0);
    bool is_list = (next == ',' && hwr_is_letter(hwr_ahead(&first, 1))) ||
                   (next == '[' && hwr_is_one_of(hwr_ahead(&first, 2), "0123456789,-"));
    return hwr_take(scan, is_list ? ".-,[]" : "._-");
}

hwr_scan *hwr_take_password(hwr_scan *scan) {
    scan->start = scan->at;
    char opening = hwr_behind(scan, 1), closing = (char)(hwr_is_quote(opening) ? opening : ' ');
    bool has_escapes = hwr_behind(scan, 2) != '\\'; // or else the quotes are themselves escaped
    for (char c; (unsigned char)(c = hwr_ahead(scan, 0)) >= ' '; scan->at++) {
        bool escapes = has_escapes && (c == '\\' || (c == closing && c != ' '));
        if (escapes && hwr_ahead(scan, 1) == closing) {
            scan->at++;
        } else if (closing == ' ' ? c == ' ' || (opening == '>' &&
                                                 hwr_starts_with(scan->at, scan->limit, "</"))
                                  : c == closing && !hwr_is_alnum(hwr_ahead(scan, 1))) {
            break;
        }
    }
    return scan;
}

hwr_scan hwr_first_part(hwr_scan value, const char *punctuation) {
    value.at = value.start;
    return *hwr_take(&value, punctuation);
}

hwr_scan hwr_last_run(hwr_scan value, bool (*is_member)(char)) {
    const char *first = value.start;
    for (value.start = value.at; value.start > first && is_member(value.start[-1]);) {
        value.start--;
    }
    return value;
}

hwr_scan hwr_without_number(hwr_scan value) {
    while (hwr_length(&value) && hwr_is_one_of(value.at[-1], "0123456789-_$")) {
        value.at--;
    }
    return value;
}

bool hwr_is(const hwr_scan *scan, const char *words) {
    return hwr_equals_any(scan->start, scan->at, words);
}

bool hwr_has(const hwr_scan *scan, const char *words) {
    return hwr_contains_any(scan->start, scan->at, words);
}

bool hwr_ends_with(const hwr_scan *scan, const char *words) {
    return hwr_ends_with_any(scan->start, scan->at, words);
}

size_t hwr_prefix(const hwr_scan *scan, const char *words) {
    return hwr_prefix_among(scan->start, scan->at, words);
}

bool hwr_follows(const hwr_scan *scan, const char *before) {
    ptrdiff_t length = (ptrdiff_t)strlen(before);
    return scan->start - scan->text >= length &&
           hwr_starts_with_word(scan->start - length, scan->start, before);
}

hwr_scan hwr_line_before(const hwr_scan *scan) {
    const char *line = scan->start;
    while (line > scan->text && line[-1] != '\n' && scan->start - line < REACH_BEHIND) {
        line--;
    }
    return (hwr_scan){.start = line, .at = scan->start};
}

bool hwr_line_has(const hwr_scan *scan, const char *words) {
    hwr_scan line = hwr_line_before(scan);
    return hwr_has(&line, words);
}

bool hwr_starts_a_prompt(const hwr_scan *scan) {
    bool is_in_parentheses = false;
    for (const char *at = scan->start; at > scan->text && at[-1] != '\n'; at--) {
        is_in_parentheses = at[-1] == ')' || (is_in_parentheses && at[-1] != '(');
        if (scan->start - at > REACH_OF_A_PROMPT || (hwr_is_alnum(at[-1]) && !is_in_parentheses)) {
            return false;
        }
    }
    return true;
}

bool hwr_has_word(const hwr_scan *scan, const char *words) {
    for (hwr_scan word = {.limit = scan->at, .at = scan->start}; word.at < scan->at; word.at++) {
        if (hwr_is(hwr_take(&word, ""), words)) {
            return true;
        }
    }
    return false;
}

int hwr_count(const hwr_scan *scan, bool (*is_member)(char)) {
    int count = 0;
    for (const char *at = scan->start; at < scan->at; at++) {
        count += is_member(*at);
    }
    return count;
}

bool hwr_is_all(const hwr_scan *scan, bool (*is_member)(char)) {
    return hwr_count(scan, is_member) == hwr_length(scan);
}

bool hwr_has_random_run(const hwr_scan *scan, int length) {
    int run = 0, digits = 0;
    for (const char *at = scan->start; at < scan->at; at++) {
        digits = hwr_is_alnum(*at) ? digits + hwr_is_digit(*at) : 0;
        run = hwr_is_alnum(*at) ? run + 1 : 0;
        if (run >= length && digits && digits < run) {
            return true;
        }
    }
    return false;
}
