#include "intake/words.h"

// The length of the word in `words` that the text starts with, or that it equals if `whole`.
static size_t match_any(const char *start, const char *end, const char *words, bool whole) {
    while (*words) {
        size_t length = 0;
        while (start + length < end && words[length] > ' ' &&
               hwr_to_lower(start[length]) == words[length]) {
            length++;
        }
        if (words[length] <= ' ' && (!whole || start + length == end)) {
            return length;
        }
        words += length;
        while (*words > ' ') {
            words++;
        }
        words += *words == ' ';
    }
    return 0;
}

bool hwr_equals_any(const char *start, const char *end, const char *words) {
    return match_any(start, end, words, true) != 0;
}

bool hwr_contains_any(const char *start, const char *end, const char *words) {
    for (; start < end; start++) {
        if (match_any(start, end, words, false)) {
            return true;
        }
    }
    return false;
}

size_t hwr_prefix_among(const char *start, const char *end, const char *words) {
    return match_any(start, end, words, false);
}
