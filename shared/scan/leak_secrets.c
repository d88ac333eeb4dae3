// Secrets that their own form gives away. The scan marks each to the end of its word.
#include "scan/leak_scan.h"

static const char prefixes[] =
    "hf_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt- sk- sk_live_ rk_live_ xoxb- xoxp- xapp- "
    "nvapi- pypi- npm_ gsk_ wandb_v1_ dckr_pat_ tskey- rpa_";
static const char cased_prefixes[][5] = {"AKIA", "ASIA", "AIza", "eyJ"};

// A name such as hf_hub_download has neither a long run nor a mix of cases and digits.
static hwr_leak_kind prefixed(const hwr_scan *scan) {
    hwr_scan rest = *scan;
    rest.start += hwr_prefix(scan, prefixes);
    for (size_t i = 0; i < HWR_COUNT_OF(cased_prefixes); i++) {
        rest.start += hwr_starts_with(scan->start, scan->at, cased_prefixes[i]) ? 3 : 0;
    }
    int run = 0, humps = 0;
    for (const char *at = rest.start; rest.start > scan->start && at < rest.at && run < 16; at++) {
        run = hwr_is_alnum(*at) ? run + 1 : 0;
        humps += hwr_is_upper(*at) && (hwr_is_lower(at[-1]) || hwr_is_digit(at[-1]));
    }
    bool is_secret = run == 16 || humps >= 3 || hwr_prefix(scan, "glpat- dckr_pat_ tskey-");
    bool is_crossed_out = hwr_length(&rest) < 30 && hwr_is_placeholder(&rest);
    // DeepSpeed passes JSON in base64, which starts as a JWT does. GitHub signs links to
    // screenshots.
    bool is_public = hwr_follows(scan, "world_info=") || hwr_follows(scan, ".png?jwt=");
    return HWR_IF(is_secret && !is_crossed_out && !is_public, HWR_LEAK_TOKEN);
}

static bool starts_with_an_amount(hwr_scan value) {
    hwr_scan unit = value;
    for (unit.at = unit.start; unit.at < value.at && hwr_is_one_of(*unit.at, "0123456789.");) {
        unit.at++;
    }
    bool is_listed = hwr_length(&unit) > 1 && hwr_is_one_of(hwr_ahead(&unit, 0), ",*");
    return hwr_is_digit(hwr_first(&value)) &&
           (is_listed || hwr_is(hwr_take(&unit, ""), "s ms kb mb gb kib mib gib"));
}

// As a path, a call, a measurement and a model's byte are.
static bool is_written_out(const hwr_scan *scan) {
    hwr_scan name = *scan;
    name.start += hwr_first(scan) == '/';
    name = hwr_first_part(name, "._");
    bool is_plain = !hwr_count(&name, hwr_is_upper) && !hwr_count(&name, hwr_is_digit);
    bool is_path = hwr_first(scan) == '/' && hwr_length(&name) >= 3 && hwr_ahead(&name, 0) == '/';
    bool is_call = hwr_length(&name) >= 6 && hwr_is_one_of(hwr_ahead(&name, 0), "([");
    return (is_plain && (is_path || is_call)) || hwr_prefix(scan, "~/ ./ ../ <0x") ||
           hwr_starts_with(scan->start + 1, scan->at, ":\\") || starts_with_an_amount(*scan);
}

// A connection string goes on with the next setting's name.
bool hwr_is_generated(const hwr_scan *scan) {
    hwr_scan head = {.start = scan->start};
    head.at = hwr_first_word_in((hwr_span){scan->start, scan->at});
    return hwr_length(&head) >= (head.at == scan->at ? 8 : 12) && hwr_count(&head, hwr_is_digit) &&
           hwr_count(&head, hwr_is_upper) && hwr_count(&head, hwr_is_lower) &&
           !hwr_count(scan, hwr_is_blank) && !is_written_out(scan);
}

bool hwr_is_like_a_password(const hwr_scan *scan) {
    ptrdiff_t least = hwr_is_one_of(hwr_first(scan), "?%=:,;)") ? 6 : 8; // no name starts so
    if (hwr_length(scan) < least) {
        return false;
    }
    bool has_sign = hwr_has(scan, "! @ # ^ & + ~");
    int kinds = has_sign + !!hwr_count(scan, hwr_is_digit) + !!hwr_count(scan, hwr_is_upper) +
                !!hwr_count(scan, hwr_is_lower);
    return kinds >= 3 && !hwr_count(scan, hwr_is_blank) &&
           (has_sign || !hwr_has(scan, "_ / ( [ { <") || hwr_is_generated(scan));
}

hwr_leak_kind hwr_as_secret(hwr_scan *scan) {
    hwr_scan rest = *scan;
    rest.start += hwr_prefix(scan, prefixes);
    bool is_word =
        hwr_is(scan, "pass password passwd passphrase pwd 密码 bool token none null true "
                     "false required str string bytes secretstr "
                     "incorrect invalid expired empty unset unchanged !vault not_logging_password "
                     "value_specified_in_no_log_parameter");
    bool starts_with_a_sign = !hwr_is_alnum(hwr_first(scan)) && hwr_is_like_a_password(scan);
    return HWR_IF(starts_with_a_sign || (!is_word && !hwr_is_placeholder(&rest)), HWR_LEAK_TOKEN);
}

hwr_leak_kind hwr_read_token(hwr_scan *scan) {
    bool is_joined = hwr_length(hwr_take(scan, "")) >= 2 && hwr_is_one_of(hwr_ahead(scan, 0), "_-");
    bool has_prefix = is_joined && hwr_prefix_among(scan->start, scan->limit, prefixes);
    if (!has_prefix && hwr_length(scan) < 8) { // most words end here
        return HWR_LEAK_NONE;
    }
    scan->at = scan->start;
    return hwr_length(hwr_take(scan, "_-")) >= 19 ? prefixed(scan) : HWR_LEAK_NONE;
}
