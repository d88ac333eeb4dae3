#include "assess/words.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

// More would mean that whole words are wrong, which a list does not help with.
#define MOST_LISTED_BITS 8

hwr_names hwr_figure_words = {"fp64",
                              "fp32",
                              "tf32",
                              "fp16",
                              "bf16",
                              "fp8",
                              "copies from the host",
                              "copies to the host",
                              "memory speed",
                              "copies to other GPUs",
                              NULL};
_Static_assert(sizeof hwr_figure_words == HWR_FIGURE_END * sizeof *hwr_figure_words,
               "one for each figure");

void hwr_peer_figures_put(hwr_text *text, const hwr_peer_figures *peers) {
    for (size_t i = 0; i < peers->count; i++) {
        const hwr_peer_figure *peer = &peers->items[i];
        bool is_last = i + 1 == peers->count;
        hwr_text_put(text, peer->to);
        if (is_last || peer[1].cause != peer->cause) {
            hwr_text_format(text, " (%s)", hwr_term_name(hwr_cause_names, peer->cause));
        }
        hwr_text_put(text, is_last ? "" : ", ");
    }
}

void hwr_terms_put(hwr_text *text, hwr_names names, uint32_t set) {
    bool is_first = true;
    for (unsigned term = 1; names[term - 1]; term++) {
        if (set & HWR_BIT(term)) {
            bool is_last = set < HWR_BIT(term + 1);
            if (!is_first) {
                hwr_text_put(text, is_last ? " and " : ", ");
            }
            hwr_text_put(text, names[term - 1]);
            is_first = false;
        }
    }
}

static void put_bits(hwr_text *text, uint32_t bits) {
    int count = __builtin_popcount(bits);
    if (count > MOST_LISTED_BITS) {
        hwr_text_format(text, ", in %d of a word's 32 bits", count);
        return;
    }
    const char *joint = count > 1 ? ", in bits " : ", in bit ";
    for (unsigned bit = 0; bit < 32; bit++) {
        if (bits >> bit & 1) {
            hwr_text_format(text, "%s%u", joint, bit);
            joint = --count > 1 ? ", " : " and ";
        }
    }
}

static const char *value_of(const hwr_mark *marks, const char *name, size_t length) {
    while (marks->name &&
           (strlen(marks->name) != length || strncmp(marks->name, name, length) != 0)) {
        marks++;
    }
    return marks->value ? marks->value : "";
}

void hwr_sentence_put(hwr_text *text, const char *sentence, const hwr_mark *marks) {
    while (sentence && *sentence) {
        size_t plain = strcspn(sentence, "{");
        hwr_text_add(text, sentence, plain);
        sentence += plain;
        if (*sentence) {
            size_t length = strcspn(sentence + 1, "}");
            hwr_text_put(text, value_of(marks, sentence + 1, length));
            sentence += length + strlen("{}");
        }
    }
}

void hwr_particulars_put(hwr_text *text, const hwr_particulars *p, const char *devices,
                         const char *opening) {
    char digits[HWR_COUNT_OF(p->figures)][HWR_NUMBER_SIZE];
    for (size_t i = 0; i < HWR_COUNT_OF(digits); i++) {
        bool is_whole = p->figures[i] == floor(p->figures[i]);
        snprintf(digits[i], sizeof digits[i], is_whole ? "%.0f" : "%.4g", p->figures[i]);
    }
    hwr_text items = {0};
    if (p->peers) {
        hwr_peer_figures_put(&items, p->peers);
    } else if (p->names) {
        hwr_terms_put(&items, p->names, p->set);
    } else {
        put_bits(&items, p->set);
    }
    const char *list = hwr_text_string(&items);
    const hwr_mark marks[] = {{"device", *p->sentence == '{' ? opening : devices},
                              {"0", digits[0]},
                              {"1", digits[1]},
                              {"2", digits[2]},
                              {"3", digits[3]},
                              {"s", p->figures[0] == 1 ? "" : "s"},
                              {"word", p->word},
                              {"other", p->other},
                              {"list", list},
                              {0}};
    hwr_sentence_put(text, p->sentence, marks);
    text->failed |= items.failed;
    hwr_text_free(&items);
}

static bool is_same_word(const char *one, const char *other) {
    return one == other || (one && other && strcmp(one, other) == 0);
}

bool hwr_particulars_are_same(const hwr_particulars *one, const hwr_particulars *other) {
    for (size_t i = 0; i < HWR_COUNT_OF(one->figures); i++) {
        if (one->figures[i] != other->figures[i] &&
            !(isnan(one->figures[i]) && isnan(other->figures[i]))) {
            return false;
        }
    }
    return is_same_word(one->sentence, other->sentence) && is_same_word(one->word, other->word) &&
           is_same_word(one->other, other->other) && one->set == other->set &&
           one->peers == other->peers;
}
