// People's names inside those of files, folders and jobs: `runs/marta/a.py`, `marta-test-3`.
#include "scan/leak_scan.h"

static bool is_slash(char c) {
    return c == '/' || c == '\\';
}

static bool is_in_a_word(char c) {
    return !hwr_is_blank(c) && !hwr_is_quote(c);
}

// A model is known as OWNER/NAME, so a path needs more parts than that.
static bool starts_a_path(hwr_scan next) {
    if (!is_slash(hwr_ahead(&next, 0))) {
        return false;
    }
    next.at++;
    return is_slash(hwr_ahead(hwr_take(&next, "._-"), 0));
}

// A link names a project's owner, and installed software its authors. A voice has a name after its
// language.
static bool is_published(const hwr_scan *scan) {
    hwr_scan before = hwr_last_run(hwr_line_before(scan), is_in_a_word);
    return hwr_has(&before,
                   ":// .com .org .io .co/ @ -packages /usr/ third_party models-- asia/") ||
           hwr_prefix(scan, "en_us- en_gb-");
}

static bool is_a_file(hwr_scan ending) {
    if (hwr_ahead(&ending, 0) != '.') {
        return false;
    }
    ending.at++;
    return hwr_is(hwr_take(&ending, ""), "py sh ipynb log out txt csv pdf json yaml yml png mp4");
}

// Prose joins two names for a method or a place: Box-Muller, Hong-Kong.
static bool is_a_title(const hwr_scan *scan) {
    return hwr_is_upper(hwr_first(scan)) && hwr_count(scan, hwr_is_letter) + 1 == hwr_length(scan);
}

hwr_leak_kind hwr_read_compound(hwr_scan *scan) {
    bool has_hyphen = false, has_underscore = false;
    for (char c; hwr_is_alnum(c = hwr_ahead(scan, 0)) || c == '_' || c == '-'; scan->at++) {
        has_hyphen |= c == '-';
        has_underscore |= c == '_';
    }
    bool is_an_escape = hwr_behind(scan, 1) == '\\' && hwr_first(scan) == 'n' &&
                        hwr_length(scan) > 1 && hwr_is_upper(scan->start[1]);
    bool is_placed = (is_slash(hwr_behind(scan, 1)) && !is_an_escape) || starts_a_path(*scan) ||
                     (has_hyphen && !is_a_title(scan)) || (has_underscore && is_a_file(*scan));
    bool is_whole = is_placed && !hwr_is_within_a_name(scan) && !(hwr_behind(scan, 1) & 0x80);
    return HWR_IF(is_whole && hwr_holds_a_sure_name((hwr_span){scan->start, scan->at}) &&
                      !is_published(scan) && !hwr_is_generic(scan),
                  HWR_LEAK_ACCOUNT);
}
