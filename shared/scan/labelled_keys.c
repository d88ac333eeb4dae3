// Keys and tokens, which a program made and whose randomness shows.
#include "scan/labelled_secrets.h"

// Django's have every sign and no capitals, and a person may choose one.
static bool has_any_signs(const hwr_scan *key) {
    bool is_quoted_whole = hwr_is_quote(hwr_behind(key, 1)) && hwr_is_like_a_password(key) &&
                           hwr_has(key, "! @ # ^ &");
    return is_quoted_whole || (hwr_length(key) >= 12 && hwr_is_generated(key));
}

// Some are shaped like a UUID, or are letters alone.
static hwr_leak_kind plain_key(hwr_scan *scan) {
    bool is_assigned = scan->link == HWR_ASSIGNED;
    bool is_long = hwr_length(hwr_take(scan, "._-+/%~")) >= 20 && !hwr_has(scan, "_ . /") &&
                   (hwr_count(scan, hwr_is_digit) > 4 || hwr_count(scan, hwr_is_upper) > 6);
    bool is_random = hwr_has_random_run(scan, is_assigned ? 10 : 16);
    return HWR_IF(is_random || (is_long && is_assigned && hwr_stands_alone(*scan)),
                  hwr_as_secret(scan));
}

// In quotes its end is plain to see. Elsewhere a bracket or a comma may be the text's own.
static hwr_leak_kind any_key(hwr_scan *scan) {
    hwr_scan whole = *scan;
    hwr_take_whole_password(&whole);
    bool is_bare = whole.start == scan->at && !hwr_is_quote(hwr_behind(&whole, 1));
    hwr_leak_kind kind = plain_key(scan);
    if (!(kind && is_bare) && has_any_signs(&whole) && hwr_as_secret(&whole)) {
        *scan = whole;
        return HWR_LEAK_TOKEN;
    }
    return kind;
}

hwr_leak_kind hwr_after_token(hwr_scan *scan) {
    return scan->link == HWR_ASSIGNED ? any_key(scan) : plain_key(scan);
}

hwr_leak_kind hwr_after_bearer(hwr_scan *scan) {
    return hwr_after_token(scan) || hwr_is_like_a_password(scan) ? hwr_as_secret(scan)
                                                                 : HWR_LEAK_NONE;
}

// Caches and tables have keys too.
hwr_leak_kind hwr_after_key(hwr_scan *scan) {
    return HWR_IF(hwr_after_token(scan) && hwr_has_random_run(scan, 20) &&
                      !hwr_line_has(scan, "cache cert gpg public signing"),
                  HWR_LEAK_TOKEN);
}

// An ampersand or a plus sign may only join a link's parts.
static bool is_a_chosen_key(const hwr_scan *value) {
    return hwr_is_like_a_password(value) && hwr_has(value, "! @ # ^ ~");
}

// Whoever runs a server may choose its key, as they do a password.
hwr_leak_kind hwr_after_api_key(hwr_scan *scan) {
    hwr_scan whole = *scan;
    if (scan->link == HWR_ASSIGNED && is_a_chosen_key(hwr_take_whole_password(&whole)) &&
        hwr_as_secret(&whole)) {
        *scan = whole;
        return HWR_LEAK_TOKEN;
    }
    if (any_key(scan)) {
        return HWR_LEAK_TOKEN;
    }
    bool is_mixed = hwr_count(scan, hwr_is_digit) && hwr_count(scan, hwr_is_letter);
    return HWR_IF(scan->link == HWR_ASSIGNED && is_mixed && hwr_length(scan) >= 6 &&
                      !hwr_has(scan, "_ . /"),
                  hwr_as_secret(scan));
}

static bool is_in_a_variable(const hwr_scan *label) {
    return hwr_behind(label, 1) == '_' && hwr_is_upper(hwr_first(label));
}

// A model has tokens too.
hwr_leak_kind hwr_after_bare_token(hwr_scan *scan) {
    return is_in_a_variable(scan) ? hwr_after_api_key(scan) : hwr_after_token(scan);
}

// Kubernetes has this label before the name of where a secret is kept.
hwr_leak_kind hwr_after_secret(hwr_scan *scan) {
    hwr_scan value = *scan;
    bool is_chosen = is_in_a_variable(scan) || is_a_chosen_key(hwr_take_password(&value));
    value = *scan;
    if (is_chosen && hwr_after_password(&value)) {
        *scan = value;
        return HWR_LEAK_TOKEN;
    }
    return hwr_after_token(scan);
}

// A model has passes too, so these short labels need a variable's name or a telling value.
hwr_leak_kind hwr_after_short_password(hwr_scan *scan) {
    hwr_scan value = *scan;
    bool is_telling = scan->link >= HWR_TOLD && hwr_is_like_a_password(hwr_take_password(&value));
    bool stands_alone = !hwr_is_within_a_name(scan);
    if (stands_alone && hwr_starts_with(scan->start, scan->limit, "PWD=/")) { // a shell's folder
        return HWR_LEAK_NONE;
    }
    is_telling |= stands_alone && scan->link == HWR_ASSIGNED && hwr_is_a_numbered_word(&value) &&
                  hwr_is_digit(value.at[-1]);
    return is_in_a_variable(scan) || is_telling ? hwr_after_password(scan) : HWR_LEAK_NONE;
}
