// An account and its password in one word, as a link or curl takes them.
#include "scan/credentials.h"

// The value is `marta:secret`, or a token alone.
static hwr_leak_kind as_credentials(hwr_scan *scan) {
    hwr_scan user = hwr_first_part(*scan, "$%{}<>._+-"), password = *scan;
    const char *colon = memchr(scan->start, ':', (size_t)hwr_length(scan));
    password.start = colon ? colon + 1 : scan->at;
    password.start += hwr_is_quote(hwr_first(&password));
    bool is_a_token = hwr_has_random_run(&user, 16) ||
                      (!colon && user.at < scan->at && hwr_is_like_a_password(scan));
    if (is_a_token || hwr_as_secret(&password)) {
        return HWR_LEAK_TOKEN;
    }
    if (hwr_as_account(&user)) {
        *scan = user;
        return HWR_LEAK_ACCOUNT;
    }
    const char *at_sign = memchr(scan->start, '@', (size_t)hwr_length(scan));
    scan->at = at_sign ? at_sign : scan->at;
    return HWR_IF(hwr_length(&user), HWR_HARMLESS);
}

// The password may have quotes of its own.
hwr_leak_kind hwr_read_credentials(hwr_scan *scan) {
    hwr_scan rest = hwr_first_part(*hwr_take_password(scan), "._-@");
    if (hwr_ahead(&rest, 0) == ':' && hwr_is_quote(hwr_ahead(&rest, 1))) {
        rest.at += strlen(":\"");
        scan->at = hwr_take_password(&rest)->at;
    }
    return as_credentials(scan);
}

// As in `//host?user=marta` and `//host;user=marta`, but not in NTLM's `//DOMAIN;marta:secret`.
static bool starts_settings(hwr_scan sign) {
    char first = *sign.at++;
    return hwr_is_one_of(first, "?,") ||
           (first == ';' && hwr_ahead(hwr_take(&sign, "_"), 0) == '=');
}

// A password may have the signs that start a link's settings, but an account may not.
static bool take_to_last_at_sign(hwr_scan *scan, const char *ends) {
    const char *last = NULL;
    bool is_in_password = false;
    for (char c; !hwr_is_blank(c = hwr_ahead(scan, 0)) && !hwr_is_one_of(c, ends) &&
                 (is_in_password || !starts_settings(*scan));
         scan->at++) {
        last = c == '@' ? scan->at : last;
        is_in_password |= c == ':';
    }
    scan->at = last ? last : scan->start;
    return last;
}

// After a port, a slash starts a path, which may have an at sign too. So may an image's name.
static bool is_a_password_with_a_slash(const hwr_scan *password) {
    hwr_scan port = hwr_first_part(*password, "");
    bool is_a_port = hwr_length(&port) >= 2 && hwr_is_all(&port, hwr_is_digit);
    bool is_chosen = hwr_length(&port) && hwr_count(password, hwr_is_digit) &&
                     !hwr_is(&port, "port") &&
                     !hwr_starts_with(password->at, password->limit, "@sha256");
    return !is_a_port && (is_chosen || hwr_is_like_a_password(password));
}

// People paste a password into a link as it is, with its at signs and slashes.
hwr_leak_kind hwr_read_credentials_of_a_link(hwr_scan *scan) {
    scan->start = scan->at;
    if (take_to_last_at_sign(scan, "/\"'")) {
        return as_credentials(scan);
    }
    hwr_scan user = hwr_first_part(*scan, "._-");
    if (hwr_ahead(&user, 0) != ':' || !take_to_last_at_sign(scan, "\"'")) {
        return HWR_LEAK_NONE;
    }
    hwr_scan password = *scan;
    password.start = user.at + 1;
    return HWR_IF(is_a_password_with_a_slash(&password), HWR_LEAK_TOKEN);
}
