#include "scan/leaks.h"

#include "scan/leak_scan.h"

#define NAME(constant, name, words) name,
#define WORDS(constant, name, words) words,
hwr_names hwr_leak_names = {HWR_LEAKS(NAME) NULL};
hwr_names hwr_leak_words = {HWR_LEAKS(WORDS) NULL};

#define REACH 256

typedef struct {
    hwr_leak_kind kind;
    const char *start, *end;
    hwr_span account, host; // that it names; either may be NULL
} reading;

// A value may be longer than the reach, and a secret may hold any sign. A private key runs to its
// last line.
static const char *end_of_value(reading match, const char *end) {
    const char *at = match.end;
    if (hwr_starts_with(match.start, at, "BEGIN ")) {
        while (at < end && !hwr_is_one_of(*at, "`\"") && !hwr_starts_with(at, end, "-----END")) {
            at++;
        }
    }
    while (at < end && !hwr_is_blank(*at) && !hwr_is_one_of(*at, "\"'`\\") &&
           !hwr_prefix_among(at, end, "</ <br")) {
        at++;
    }
    while (at > match.end && hwr_is_one_of(at[-1], ".,;:)]}")) {
        at--;
    }
    return at;
}

// The first readers know a value by itself, and the others by what comes before it.
static const struct {
    hwr_reader *read;
    bool may_start_at_a_sign;
} readers[] = {
    {hwr_read_token, false},  {hwr_read_number, true},    {hwr_read_path, true},
    {hwr_read_prompt, false}, {hwr_read_name, false},     {hwr_read_host, false},
    {hwr_read_phrase, true},  {hwr_read_context, true},   {hwr_read_label, true},
    {hwr_read_person, true},  {hwr_read_compound, false},
};
#define READERS_OF_SHAPES 6

static reading read_at(hwr_span text, const char *at, size_t count) {
    hwr_scan scan; // clearing all of it would take a tenth of the scan's time
    scan.text = text.start;
    scan.limit = text.end - at > REACH ? at + REACH : text.end;
    scan.link = HWR_UNLINKED;
    bool is_at_a_sign = !hwr_is_alnum(*at);
    for (size_t i = 0; i < count; i++) {
        if (is_at_a_sign && !readers[i].may_start_at_a_sign) {
            continue;
        }
        scan.start = scan.at = at;
        scan.account = scan.host = (hwr_span){NULL, NULL};
        hwr_leak_kind kind = readers[i].read(&scan);
        if (kind) {
            return (reading){kind, scan.start, scan.at, scan.account, scan.host};
        }
    }
    return (reading){HWR_LEAK_NONE};
}

// A word also starts after an escape: a quoted string's line break, or a link's %2F.
static bool may_start(hwr_span text, const char *at) {
    if (!hwr_is_alnum(*at)) {
        bool is_inside_a_run =
            at > text.start && at + 1 < text.end && at[-1] == *at && at[1] == *at;
        return *at != ' ' && !is_inside_a_run && hwr_is_one_of(*at, HWR_FIRST_SIGNS);
    }
    return at == text.start || !hwr_is_alnum(at[-1]) ||
           (at[-1] == 'n' && at - text.start > 1 && at[-2] == '\\') ||
           (at - text.start > 2 && at[-3] == '%' && hwr_is_digit(at[-2]));
}

// A mark may end inside another value: a label sees only the start of an email address, and what
// looks like a host ends inside pci-0000:01:00.0. The value that reaches further decides.
static reading with_overlap(hwr_span text, reading match) {
    bool may_go_on = match.end < text.end && !hwr_is_blank(*match.end) && !hwr_is_quote(*match.end);
    for (const char *at = match.start; may_go_on && match.kind != HWR_LEAK_TOKEN && at < match.end;
         at++) {
        reading inner = may_start(text, at) ? read_at(text, at, READERS_OF_SHAPES) : match;
        if (inner.kind && inner.kind != HWR_HARMLESS && inner.end > match.end) {
            inner.start = match.start;
            return inner;
        }
    }
    return match;
}

static reading find(hwr_span text, const char *at, const hwr_known_names *known) {
    for (; at < text.end; at++) {
        if (!may_start(text, at)) {
            continue;
        }
        reading match = read_at(text, at, HWR_COUNT_OF(readers));
        if (match.kind == HWR_HARMLESS) {
            at = match.end - 1;
            continue;
        }
        if (!match.kind && known) {
            hwr_leak_match name = hwr_known_name_at(known, at, text.end);
            match = (reading){name.kind, name.start, name.end};
        }
        if (match.kind) {
            match = with_overlap(text, match);
            bool may_go_on = match.kind == HWR_LEAK_TOKEN || match.end - at >= REACH;
            match.end = may_go_on ? end_of_value(match, text.end) : match.end;
            return match;
        }
    }
    return (reading){HWR_LEAK_NONE};
}

hwr_leak_kind hwr_leak_in(const char *string) {
    hwr_plain_text plain = hwr_plain_text_of((hwr_span){string, string + strlen(string)});
    hwr_leak_kind kind = find(plain.text, plain.text.start, NULL).kind;
    hwr_text_free(&plain.copy);
    return kind;
}

bool hwr_leaks_learn(hwr_known_names *known, hwr_span text) {
    hwr_plain_text plain = hwr_plain_text_of(text);
    reading match = find(plain.text, plain.text.start, NULL);
    bool has_any = match.kind || plain.copy.failed;
    for (; match.kind; match = find(plain.text, match.end, NULL)) {
        hwr_span host = match.host; // which stands alone more often than with its domain
        const char *dot =
            host.start ? memchr(host.start, '.', (size_t)(host.end - host.start)) : NULL;
        hwr_known_names_add(known, match.account, HWR_LEAK_ACCOUNT);
        hwr_known_names_add(known, (hwr_span){host.start, dot ? dot : host.end}, HWR_LEAK_HOST);
    }
    hwr_text_free(&plain.copy);
    return has_any;
}

bool hwr_leaks_visit(hwr_span text, const hwr_known_names *known, hwr_leak_visitor *visit,
                     void *context) {
    hwr_plain_text plain = hwr_plain_text_of(text);
    for (reading match = find(plain.text, plain.text.start, known); match.kind;
         match = find(plain.text, match.end, known)) {
        hwr_span source = hwr_plain_text_source(&plain, (hwr_span){match.start, match.end});
        visit(context, (hwr_leak_match){match.kind, source.start, source.end});
    }
    bool is_whole = !plain.copy.failed;
    hwr_text_free(&plain.copy);
    return is_whole;
}
