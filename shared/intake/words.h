// Looks text up in a list such as "one two three". The list is in lower case, the text in any.
#pragma once

#include "json/text.h"

#include <string.h>

static inline bool hwr_is_one_of(char c, const char *set) {
    while (*set && *set != c) {
        set++;
    }
    return *set != '\0';
}

bool hwr_equals_any(const char *start, const char *end, const char *words);
bool hwr_contains_any(const char *start, const char *end, const char *words);

// The length of the one that the text starts with, or 0.
size_t hwr_prefix_among(const char *start, const char *end, const char *words);
