// Lists and marks, as the sentences of an assessment and of a summary have them.
#pragma once

#include "assess/problems.h"
#include "json/text.h"

// What people call each of hwr_figure_names.
extern hwr_names hwr_figure_words;

// Appends peers that have no speed, with their causes.
void hwr_peer_figures_put(hwr_text *text, const hwr_peer_figures *peers);

// Appends the names of the HWR_BIT members of `set`, as in "a, b and c".
void hwr_terms_put(hwr_text *text, hwr_names names, uint32_t set);

// What a {name} in a sentence stands for. A list of them ends with a zeroed one.
typedef struct {
    const char *name, *value;
} hwr_mark;

// Appends `sentence`, which may be NULL, with its marks filled in.
void hwr_sentence_put(hwr_text *text, const char *sentence, const hwr_mark *marks);

// `devices` stands for {device}, and `opening` does at the start of the sentence.
void hwr_particulars_put(hwr_text *text, const hwr_particulars *particulars, const char *devices,
                         const char *opening);

bool hwr_particulars_are_same(const hwr_particulars *one, const hwr_particulars *other);
