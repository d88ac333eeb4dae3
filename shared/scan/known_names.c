#include "scan/known_names.h"

#include "scan/leak_scan.h"

// A shorter name would be found in too many other senses.
#define LEAST_BYTES 3

// So would a plain word: /home/model does not make every "model" an account.
static bool is_a_word(const hwr_scan *name) {
    return hwr_is_all(name, hwr_is_letter) && hwr_wording_at(name) == HWR_COMMON;
}

void hwr_known_names_add(hwr_known_names *known, hwr_span name, hwr_leak_kind kind) {
    hwr_scan value = {.start = name.start, .at = name.end};
    if (!name.start || hwr_length(&value) < LEAST_BYTES ||
        hwr_length(&value) >= HWR_KNOWN_NAME_SIZE || known->count == HWR_MAX_KNOWN_NAMES ||
        hwr_known_name_at(known, name.start, name.end).kind || hwr_is_generic(&value) ||
        is_a_word(&value)) {
        return;
    }
    char *copy = known->items[known->count].name;
    for (const char *at = name.start; at < name.end; at++) {
        *copy++ = hwr_to_lower(*at);
    }
    *copy = '\0';
    known->items[known->count++].kind = kind;
}

hwr_leak_match hwr_known_name_at(const hwr_known_names *known, const char *at, const char *end) {
    for (size_t i = 0; i < known->count; i++) {
        const char *name = known->items[i].name;
        if (*name != hwr_to_lower(*at) || !hwr_starts_with_word(at, end, name)) {
            continue;
        }
        const char *after = at + strlen(name);
        if (after == end || !hwr_is_alnum(*after)) {
            return (hwr_leak_match){known->items[i].kind, at, after};
        }
    }
    return (hwr_leak_match){HWR_LEAK_NONE};
}
