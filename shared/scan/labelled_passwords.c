// Passwords, which a person chose and which may look like any word or sentence.
#include "scan/labelled_secrets.h"

#define LEAST_BYTES 4
#define LEAST_MIXED_BYTES 7 // more than sha256 and base64 have
#define OWNER_REACH 16      // as in "my new wifi password"

hwr_scan *hwr_take_whole_password(hwr_scan *scan) {
    while (hwr_is_one_of(scan->at[-1], "(#*|]>") && !hwr_is_letter(scan->at[-2])) {
        scan->at--;
    }
    return hwr_take_password(scan);
}

// A call, an argument, or a variable that is named after what it holds.
static bool is_code(const hwr_scan *value) {
    hwr_scan word = hwr_first_part(*value, "._");
    bool is_call = hwr_is_one_of(hwr_ahead(&word, 0), "([") || hwr_prefix(value, "f\"{ f'{");
    bool is_argument =
        hwr_is_one_of(hwr_ahead(&word, 0), ",)") && !hwr_is_alnum(hwr_ahead(&word, 1));
    bool is_joined =
        hwr_has(&word, "_ .") || (hwr_is_lower(hwr_first(&word)) && hwr_count(&word, hwr_is_upper));
    bool is_variable = (is_joined && hwr_has(&word, "pass pw")) || hwr_is_an_attribute(&word);
    return !hwr_count(&word, hwr_is_digit) && (is_call || is_argument || is_variable);
}

// A passphrase may start and end so too, so each word must fit.
static bool says_where_it_is(hwr_scan phrase) {
    hwr_scan first = hwr_first_part(phrase, "");
    for (hwr_scan word = {.limit = phrase.at, .at = first.at}; word.at < phrase.at; word.at++) {
        if (hwr_length(hwr_take(&word, "")) &&
            !hwr_is(&word, "in the my our above below vault keychain manager file env environment "
                           "config secrets readme docs wiki ticket email")) {
            return false;
        }
    }
    return hwr_is(&first, "see in from stored kept saved check");
}

// What a person or a program says of a password, in the place of one.
static bool is_a_remark(const hwr_scan *phrase) {
    bool says_how_it_is =
        hwr_has_word(phrase, "password passphrase passwd empty blank same sorry please enter "
                             "your incorrect invalid wrong failed failure denied required "
                             "updated changed systemd stdin optional none null default");
    return (says_how_it_is || (hwr_count(phrase, hwr_is_blank) && says_where_it_is(*phrase))) &&
           !hwr_count(phrase, hwr_is_digit);
}

static hwr_scan whole_label(hwr_scan label) {
    while (hwr_is_alnum(hwr_behind(&label, 1)) || hwr_is_one_of(hwr_behind(&label, 1), "_.")) {
        label.start--;
    }
    return label;
}

static hwr_scan up_to(hwr_scan value, const char *ends) {
    while (hwr_ahead(&value, 0) && !hwr_is_one_of(*value.at, ends)) {
        value.at++;
    }
    while (hwr_length(&value) && hwr_is_blank(value.at[-1])) {
        value.at--;
    }
    return value;
}

// `word` is the first of `phrase`. Within a sentence, a label may be followed by the rest of it.
static bool is_a_passphrase(const hwr_scan *word, const hwr_scan *phrase, bool is_a_setting) {
    bool goes_on_a_sentence =
        hwr_is(word, "a an the this that it its we i you when what which was is has must should "
                     "can cannot type use") ||
        hwr_is_one_of(phrase->at[-1], ".?:");
    return hwr_is_alnum(hwr_first(word)) &&
           !hwr_is(word, "str string bytes bool await not if too") && !is_code(word) &&
           !is_a_remark(phrase) && (is_a_setting || !goes_on_a_sentence);
}

bool hwr_is_a_numbered_word(const hwr_scan *word) {
    return hwr_is_all(word, hwr_is_alnum) && hwr_has_random_run(word, LEAST_MIXED_BYTES);
}

static bool is_a_plain_password(const hwr_scan *scan) {
    if (hwr_length(scan) < LEAST_BYTES || hwr_is_one_of(hwr_first(scan), "/,;)?")) {
        return false;
    }
    if (scan->link == HWR_SPACED) {
        return hwr_has_random_run(scan, LEAST_MIXED_BYTES);
    }
    if (hwr_is_quote(hwr_behind(scan, 1))) {
        return !hwr_count(scan, hwr_is_blank) || hwr_count(scan, hwr_is_digit) ||
               !hwr_has_word(scan, "password passphrase enter");
    }
    hwr_scan word = hwr_first_part(*scan, "._");
    if (is_code(scan) || (hwr_length(&word) && !hwr_as_secret(&word))) {
        return false;
    }
    // What follows a prompt for a password is a program's output.
    if (hwr_starts_line(scan)) {
        return hwr_is_a_numbered_word(scan);
    }
    return hwr_count(scan, hwr_is_digit) ||
           (scan->link == HWR_ASSIGNED && !hwr_is_one_of(scan->at[-1], ":?"));
}

// One that is plainly no word needs no help from what follows it.
static bool is_telling(const hwr_scan *word) {
    return hwr_is_like_a_password(word) || hwr_count(word, hwr_is_digit) ||
           hwr_behind(word, 1) == '=' || hwr_wording_at(word) > HWR_COMMON;
}

// As in `user, password = pair`.
static bool is_unpacked(const hwr_scan *label) {
    hwr_scan last = hwr_first_part(*label, "_.");
    return hwr_follows(label, ", ") && !hwr_line_has(label, "= :") &&
           hwr_starts_with(last.at, last.limit, " = ");
}

// A shell's `NAME=value` is followed by the command that it is for, or by another. Plain words may
// be more of the password.
static bool is_before_a_command(const hwr_scan *word, const hwr_scan *phrase) {
    hwr_scan rest = {.start = word->at + 1, .at = phrase->at, .limit = phrase->at};
    hwr_scan next = hwr_first_part(rest, "_");
    bool has_option = hwr_ahead(&next, 1) == '-' && hwr_is_letter(hwr_ahead(&next, 2));
    return hwr_behind(word, 1) == '=' && hwr_length(word) >= LEAST_BYTES &&
           (has_option || hwr_has(&rest, "-- ./ && =") || hwr_is(&next, "psql pg_dump mysql") ||
            (hwr_count(word, hwr_is_digit) && hwr_is(&next, "python python3 docker")));
}

// After "the password is", a sentence has words that a passphrase seldom has.
static bool is_a_predicate(const hwr_scan *phrase) {
    hwr_scan first = hwr_first_part(*phrase, "");
    return is_a_remark(phrase) || hwr_ends_with(&first, "ed ing") ||
           hwr_is(phrase, "correct right valid strong secure simple special secret missing") ||
           hwr_has_word(phrase, "a an the this that it i you we is are was not no to in on of for "
                                "by at as with from and but or so if when than under now too very "
                                "though set also still just always already definitely");
}

// Prose tells a password with no quotes, and then only its words show it, or its being "my" own.
static hwr_leak_kind told_in_words(hwr_scan *scan, const hwr_scan *label) {
    hwr_scan word = hwr_first_part(*scan, ""), phrase = up_to(word, "\r\n.,;:!?()");
    hwr_scan before = hwr_line_before(label);
    before.start = hwr_length(&before) > OWNER_REACH ? before.at - OWNER_REACH : before.start;
    bool is_own = hwr_has_word(&before, "my our");
    if (!is_a_predicate(&phrase) && hwr_length(&phrase) >= 6 &&
        (is_own || hwr_wording_at(&phrase) > HWR_COMMON)) {
        *scan = phrase;
        return hwr_as_secret(scan);
    }
    *scan = word;
    return HWR_IF(hwr_length(scan) >= 6 && hwr_wording_at(scan) > HWR_COMMON &&
                      !is_a_predicate(scan),
                  hwr_as_secret(scan));
}

static bool is_below(const hwr_scan *word, const hwr_scan *label) {
    return memchr(label->start, '\n', (size_t)(word->start - label->start));
}

// A sentence or a docstring says what it is like, and not what it is.
static bool is_described(const hwr_scan *word, const hwr_scan *label) {
    hwr_scan clause = up_to(*word, "\r\n.,;");
    bool is_a_length = hwr_length(word) <= 2 && hwr_is_all(word, hwr_is_digit);
    bool is_a_quality = is_a_length || hwr_is(word, "100%") || hwr_has(word, "encoded utf-") ||
                        (is_a_remark(word) && !hwr_count(word, hwr_is_blank));
    bool is_a_sentence_below = is_below(word, label) && hwr_is_upper(hwr_first(word)) &&
                               clause.at > word->at && hwr_wording_at(&clause) == HWR_COMMON;
    return (word->link == HWR_TOLD && is_a_quality) || is_a_sentence_below ||
           hwr_follows(label, ":param ") || hwr_prefix(label, "update_password");
}

// A password with no quotes of its own may have spaces in a file of settings, in a database's
// connection string, and inside a quoted "NAME=value".
static hwr_scan with_later_words(const hwr_scan *word, const hwr_scan *label) {
    if (word->link != HWR_ASSIGNED || hwr_is_quote(hwr_behind(word, 1))) {
        return *word;
    }
    char opening = hwr_behind(label, 1);
    if (opening == ';' || (hwr_is_quote(opening) && hwr_behind(word, 1) == '=')) {
        return up_to(*word, (char[]){'\r', '\n', opening, '\0'});
    }
    bool is_set_off =
        hwr_starts_a_prompt(label) || hwr_follows(word, ": ") || hwr_follows(word, " = ");
    hwr_scan phrase = is_set_off ? up_to(*word, "\r\n") : *word;
    return phrase.at > word->at && is_before_a_command(word, &phrase) ? *word : phrase;
}

hwr_leak_kind hwr_after_password(hwr_scan *scan) {
    hwr_scan label = whole_label(*scan);
    bool is_like_one = hwr_is_like_a_password(hwr_take_whole_password(scan));
    if (!is_like_one && is_unpacked(&label)) {
        *scan = up_to(*scan, "\r\n");
        return HWR_IF(hwr_is_quote(hwr_behind(scan, 1)), HWR_LEAK_TOKEN);
    }
    if (!is_like_one && is_described(scan, &label)) {
        return HWR_LEAK_NONE;
    }
    bool is_secret = (is_like_one || is_a_plain_password(scan)) && hwr_as_secret(scan);
    if (!is_secret && scan->link == HWR_TOLD) {
        return told_in_words(scan, &label);
    }
    hwr_scan phrase = with_later_words(scan, &label);
    if (phrase.at > scan->at && hwr_is_alnum(hwr_ahead(scan, 1))) {
        bool is_a_setting = hwr_starts_a_prompt(&label) && !is_below(scan, &label);
        is_secret = (is_secret && is_telling(scan)) || is_a_passphrase(scan, &phrase, is_a_setting);
    }
    scan->at = phrase.at;
    return HWR_IF(is_secret, HWR_LEAK_TOKEN);
}

// A terminal hides what is typed at sudo's prompt, so a plain word there is a program's output.
hwr_leak_kind hwr_after_password_prompt(hwr_scan *scan) {
    hwr_scan prompt = hwr_line_before(scan);
    if (!hwr_has_word(&prompt, "password passphrase") || !hwr_has_word(&prompt, "for again") ||
        hwr_has_word(&prompt, "failed invalid incorrect wrong error")) {
        return HWR_LEAK_NONE;
    }
    hwr_take_password(scan);
    bool is_typed = hwr_is_like_a_password(scan) || hwr_is_a_numbered_word(scan) ||
                    !(hwr_has(&prompt, "sudo") || is_code(scan));
    return HWR_IF(is_typed && hwr_length(scan) >= 6 && !is_a_remark(scan), hwr_as_secret(scan));
}
