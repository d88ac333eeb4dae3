// What can have happened to a pasted report, beyond what a JSON parser can say.
#pragma once

#include "terms.h"

typedef enum {
    HWR_DAMAGE_NONE,
    HWR_DAMAGE_ENTITIES,
    HWR_DAMAGE_PYTHON,
    HWR_DAMAGE_ESCAPED,
    HWR_DAMAGE_TYPESET_QUOTES,
    HWR_DAMAGE_WRAPPED,
    HWR_DAMAGE_PAGER,
    HWR_DAMAGE_NO_BRACE,
    HWR_DAMAGE_NO_START,
    HWR_DAMAGE_STRAY_BRACE,
    HWR_DAMAGE_COMMENT,
    HWR_DAMAGE_ELLIPSIS,
    HWR_DAMAGE_BARE_VALUE,
    HWR_DAMAGE_WIDE_PUNCTUATION,
    HWR_DAMAGE_PREFIX,
    HWR_DAMAGE_OTHER_TEXT,
} hwr_damage;

// The cause and the remedy, in sentences that quote none of the input.
extern hwr_names hwr_damage_words;

// What the text at `at`, which is no JSON, is doing inside a report. NONE if the report does not go
// on after it, and so is cut short. `last` is the last thing before it that is no space.
hwr_damage hwr_damage_of_intrusion(const char *at, const char *end, char last, bool starts_line);

// The length of the single curly quote or the guillemet at `at`, or 0.
size_t hwr_typeset_quote_length(const char *at, const char *end);

// What befell a string whose line ends at `at`. NONE if the report does not go on after it.
hwr_damage hwr_damage_of_open_string(const char *at, const char *end);

// Whether a line is a Markdown fence or heading, where a paste ends.
bool hwr_line_ends_paste(const char *at, const char *end);
