// What the scan's patterns share. They see the text in lower case, and only a bounded way ahead
// and behind, which keeps the scan linear.
#pragma once

#include "scan/leak_kinds.h"
#include "scan/lexicon.h"
#include "scan/words.h"

#define HWR_FIRST_SIGNS \
    "/\\~-:]_,=.@<\xCE\xE3\xE4\xE5\xE7" // a pattern starts with one of these, or at a word
#define HWR_HARMLESS HWR_LEAK_END       // it looks private and is not, so the scan steps over it

// What stands between a label and its value: a space, a verb, or a colon or equals sign.
typedef enum { HWR_UNLINKED, HWR_SPACED, HWR_TOLD, HWR_ASSIGNED } hwr_link;

typedef struct {
    const char *text, *limit; // what may be read
    const char *start, *at;   // the value; a pattern moves `at` over what it matches
    hwr_span account, host;
    hwr_link link;
    const char *marker, *tags[8]; // re2c's own
} hwr_scan;

// Each reads on from `at`, and says what the value is.
typedef hwr_leak_kind hwr_reader(hwr_scan *scan);
hwr_reader hwr_read_token, hwr_read_number, hwr_read_path, hwr_read_name, hwr_read_host,
    hwr_read_person, hwr_read_prompt, hwr_read_phrase, hwr_read_context, hwr_read_label,
    hwr_read_compound;

// Passes what stands between the label that ends at `at` and its value.
hwr_link hwr_read_link(hwr_scan *scan);

// Each judges the value as it stands. A generic name, such as root or localhost, is no leak.
hwr_reader hwr_as_account, hwr_as_unusual_account, hwr_as_host, hwr_as_numbered_host,
    hwr_as_unusual_host, hwr_as_sure_host, hwr_as_container, hwr_as_secret;

static inline char hwr_ahead(const hwr_scan *scan, ptrdiff_t distance) {
    return (char)(scan->limit - scan->at > distance ? hwr_to_lower(scan->at[distance]) : '\0');
}

static inline char hwr_behind(const hwr_scan *scan, ptrdiff_t distance) {
    return (char)(scan->start - scan->text >= distance ? scan->start[-distance] : '\0');
}

static inline ptrdiff_t hwr_length(const hwr_scan *scan) {
    return scan->at - scan->start;
}

static inline char hwr_first(const hwr_scan *scan) {
    return (char)(hwr_length(scan) ? *scan->start : '\0');
}

static inline bool hwr_is_quote(char c) {
    return hwr_is_one_of(c, "\"'`");
}

// The text's end counts too.
static inline bool hwr_is_blank(char c) {
    return (unsigned char)c <= ' ';
}

static inline bool hwr_starts_line(const hwr_scan *scan) {
    return scan->start == scan->text || scan->start[-1] == '\n';
}

// Whether its line has nothing before it but a quote, a bracket or the name of an environment.
bool hwr_starts_a_prompt(const hwr_scan *scan);

// Whether the value is the rest of a longer name, or is someone's handle after its at sign.
static inline bool hwr_is_within_a_name(const hwr_scan *scan) {
    return hwr_is_one_of(hwr_behind(scan, 1), hwr_is_alnum(hwr_behind(scan, 2)) ? "._-+#" : "@");
}

static inline hwr_wording hwr_wording_at(const hwr_scan *scan) {
    return hwr_wording_of((hwr_span){scan->start, scan->at});
}

// Not a function, since the condition may move the scan, and must do so first.
#define HWR_IF(condition, kind) ((condition) ? (kind) : HWR_LEAK_NONE)

// Makes the value the letters, digits and `punctuation` that come next, less a full stop or comma.
hwr_scan *hwr_take(hwr_scan *scan, const char *punctuation);

// Makes the value a name, or a list such as `tern[1-4,7],wren2`.
hwr_scan *hwr_take_hosts(hwr_scan *scan);

// Makes the value all that comes before a space or, if it is in quotes, before the closing one.
hwr_scan *hwr_take_password(hwr_scan *scan);

// The letters, digits and `punctuation` that the value starts with, and the run that it ends with.
hwr_scan hwr_first_part(hwr_scan value, const char *punctuation);
hwr_scan hwr_last_run(hwr_scan value, bool (*is_member)(char));
hwr_scan hwr_without_number(hwr_scan value);

// Its line up to the value, as far as the scan looks behind.
hwr_scan hwr_line_before(const hwr_scan *scan);

// These ask about the value. `words` is a list, as in words.h.
bool hwr_is(const hwr_scan *scan, const char *words);
bool hwr_has(const hwr_scan *scan, const char *words);
bool hwr_has_word(const hwr_scan *scan, const char *words);
bool hwr_ends_with(const hwr_scan *scan, const char *words);
size_t hwr_prefix(const hwr_scan *scan, const char *words);
bool hwr_follows(const hwr_scan *scan, const char *before);
bool hwr_line_has(const hwr_scan *scan, const char *words); // before the value
int hwr_count(const hwr_scan *scan, bool (*is_member)(char));
bool hwr_is_all(const hwr_scan *scan, bool (*is_member)(char)); // true if it is empty

// Whether the value has that many letters and digits in a row, with some of each.
bool hwr_has_random_run(const hwr_scan *scan, int length);

// Whether it has digits and both cases before any word. Code, paths and stand-ins have words.
bool hwr_is_generated(const hwr_scan *scan);

// Whether it is one word with a mix of signs, digits or cases that no name in code has.
bool hwr_is_like_a_password(const hwr_scan *scan);

// Whether it is no first word of a sentence, and no call or index in code.
bool hwr_stands_alone(hwr_scan value);

// Whether someone has already put a stand-in here, such as <username> or $USER.
bool hwr_is_placeholder(const hwr_scan *scan);
bool hwr_is_an_attribute(const hwr_scan *scan); // as args.user is
bool hwr_is_generic(const hwr_scan *scan);
bool hwr_is_a_name(const hwr_scan *scan);
bool hwr_ends_in_a_width(const hwr_scan *scan); // as avx512 and linux-x64 do
