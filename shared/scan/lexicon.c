#include "scan/lexicon.h"

#include "scan/words.h"

#define LEAST_LETTERS 3
#define MOST_LETTERS 24
#define MOST_ENDING_LETTERS 6

typedef bool word_test(const char *start, const char *end);

static bool is_in(const char *const *lists, hwr_index *index, const char *start, const char *end) {
    if (!index->count) {
        for (size_t i = 0; lists[i]; i++) {
            hwr_index_add_words(index, lists[i], i);
        }
    }
    for (const uint16_t *row = hwr_index_find(index, start, end); *row; row++) {
        if (hwr_equals_any(start, end, lists[*row - 1])) {
            return true;
        }
    }
    return false;
}

static bool is_listed_word(const char *start, const char *end) {
    static hwr_index index;
    return end - start >= LEAST_LETTERS && is_in(hwr_common_words, &index, start, end);
}

static bool is_listed_name(const char *start, const char *end) {
    static hwr_index index;
    return end - start >= LEAST_LETTERS && is_in(hwr_personal_names, &index, start, end);
}

static bool is_syllable(const char *start, const char *end) {
    static hwr_index index;
    return end - start <= 6 && is_in(hwr_pinyin_syllables, &index, start, end);
}

// English drops an e before an ending, doubles a letter, or turns a y into an i.
static bool is_a_stem(const char *start, const char *end) {
    char word[MOST_LETTERS];
    size_t length = (size_t)(end - start);
    bool was_y = hwr_to_lower(end[-1]) == 'i';
    memcpy(word, start, length);
    word[length - was_y] = was_y ? 'y' : 'e';
    return is_listed_word(start, end) || is_listed_word(word, word + length + !was_y) ||
           (end[-1] == end[-2] && is_listed_word(start, end - 1));
}

static bool is_word(const char *start, const char *end) {
    bool may_have_ending = hwr_is_one_of(hwr_to_lower(end[-1]), "sdgry");
    for (const char *at = end - 1; may_have_ending && at >= start + LEAST_LETTERS && end - at <= 4;
         at--) {
        if (hwr_equals_any(at, end, "s es ed ing ings er ers or ors ly") && is_a_stem(start, at)) {
            return true;
        }
    }
    return is_listed_word(start, end);
}

// Such words are too many to list.
static bool has_english_ending(const char *start, const char *end) {
    end -= hwr_to_lower(end[-1]) == 's' && hwr_is_one_of(hwr_to_lower(end[-2]), "ntelr");
    return end - start >= 8 &&
           hwr_ends_with_any(end - MOST_ENDING_LETTERS, end,
                             "tion sion tional ment ness ity able ible ous ful less ance ence ical "
                             "ally ive ize ized izer izing logy logie ture ics ism");
}

// Whether it is one word that passes the test, or up to `count` in a row.
static bool is_made_of(word_test *test, int count, const char *start, const char *end) {
    for (const char *at = start + 2; count > 1 && end - at >= 2; at++) {
        if (test(start, at) && is_made_of(test, count - 1, at, end)) {
            return true;
        }
    }
    return test(start, end);
}

static bool is_part_of_a_compound(const char *start, const char *end) {
    return end - start == 2
               ? hwr_equals_any(start, end,
                                "py my hf ml ai dl cu mm nv tf tv re un up no fs db ui io")
               : is_word(start, end);
}

static bool are_initials(const char *start, const char *end) {
    return end - start <= 2 && !hwr_contains_any(start, end, "a e i o u");
}

static bool is_pinyin(const char *start, const char *end) {
    return end - start >= 5 && is_made_of(is_syllable, 3, start, end);
}

static bool is_a_short_surname(const char *start, const char *end) {
    return hwr_equals_any(start, end, "he hu li lu wu xu yu");
}

static bool has_a_surnames_ending(const char *start, const char *end) {
    return end - start >= 7 &&
           hwr_ends_with_any(end - MOST_ENDING_LETTERS, end,
                             "ov ova ev eva enko chuk ski sky ska vich wicz escu oglu poulos mann "
                             "berg stein sson moto mura yama kawa guchi swamy murthy");
}

// A short name is in too many other words, unless the rest is telling or no English word starts so.
static bool starts_with_a_name(const char *start, const char *at, const char *end) {
    if (is_listed_name(start, at)) {
        return at - start >= 4 || are_initials(at, end) || is_a_short_surname(at, end) ||
               hwr_prefix_among(start, end, "liu q x z");
    }
    return are_initials(at, end) && at - start > 5 && is_pinyin(start, at);
}

static bool ends_with_a_name(const char *start, const char *at, const char *end) {
    return is_listed_name(at, end) &&
           (end - at >= 5 || are_initials(start, at) || (at - start == 2 && end - at == 4));
}

// A first and a last name, of which one is known.
static bool is_a_login(const char *start, const char *end) {
    for (const char *at = start + 1; end - start >= 5 && at < end; at++) {
        if (starts_with_a_name(start, at, end) || ends_with_a_name(start, at, end)) {
            return true;
        }
    }
    return has_a_surnames_ending(start, end);
}

// A common surname, and one or two characters more.
static bool is_a_chinese_name(hwr_span name) {
    size_t length = (size_t)(name.end - name.start), width = strlen("王");
    return (length == 2 * width || length == 3 * width) && name.end[-1] & 0x80 &&
           hwr_prefix_among(name.start, name.end, hwr_chinese_surnames);
}

static hwr_wording wording_of_word(const char *start, const char *end) {
    if (end - start < LEAST_LETTERS || end - start > MOST_LETTERS) {
        return end - start < LEAST_LETTERS ? HWR_WORDLESS : HWR_STRANGE;
    }
    if (is_listed_name(start, end)) {
        return HWR_PERSONAL;
    }
    if (is_word(start, end)) {
        return HWR_COMMON;
    }
    if (is_pinyin(start, end)) {
        return HWR_PERSONAL;
    }
    if (has_english_ending(start, end) || is_made_of(is_part_of_a_compound, 3, start, end)) {
        return HWR_COMMON;
    }
    return is_a_login(start, end) ? HWR_PERSONAL : HWR_STRANGE;
}

// A hump starts a word, as in FastSpeech and GPUServer.
static const char *end_of_word(const char *at, const char *end) {
    for (at++; at < end && hwr_is_letter(*at); at++) {
        if (hwr_is_upper(*at) && (hwr_is_lower(at[-1]) || (at + 1 < end && hwr_is_lower(at[1])))) {
            break;
        }
    }
    return at;
}

hwr_wording hwr_wording_of(hwr_span name) {
    hwr_wording wording = is_a_chinese_name(name) ? HWR_PERSONAL : HWR_WORDLESS;
    for (const char *at = name.start; at < name.end && wording != HWR_PERSONAL;) {
        const char *end = hwr_is_letter(*at) ? end_of_word(at, name.end) : at + 1;
        hwr_wording own = wording_of_word(at, end);
        wording = own > wording ? own : wording;
        at = end;
    }
    return wording;
}

const char *hwr_first_word_in(hwr_span text) {
    ptrdiff_t letters = 0;
    for (const char *at = text.start; at < text.end;) {
        const char *end = hwr_is_letter(*at) ? end_of_word(at, text.end) : at + 1;
        letters += wording_of_word(at, end) == HWR_COMMON ? end - at : 0;
        if (letters > LEAST_LETTERS) {
            return at;
        }
        at = end;
    }
    return text.end;
}

// Many words can be read as pinyin, but few with a surname at one end.
static bool is_a_sure_name(const char *start, const char *end) {
    bool is_name =
        is_listed_name(start, end) || (end - start <= MOST_LETTERS && is_pinyin(start, end) &&
                                       is_a_login(start, end) && !is_word(start, end));
    return is_name && !hwr_equals_any(start, end, hwr_namesakes);
}

// Neither a hump nor a digit starts a word here: AlexNet and X10DAI are nobody.
bool hwr_holds_a_sure_name(hwr_span name) {
    for (const char *at = name.start; at < name.end; at++) {
        const char *start = at;
        while (at < name.end && hwr_is_letter(*at)) {
            at++;
        }
        if (is_a_sure_name(start, at)) {
            return true;
        }
        while (at < name.end && hwr_is_alnum(*at)) {
            at++;
        }
    }
    return false;
}
