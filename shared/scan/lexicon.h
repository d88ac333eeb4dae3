// Tells what a name is made of. Its place alone does not show whose a folder is: /data/mira may
// stand beside /data/weights.
#pragma once

#include "scan/plain_text.h"

// In order, so that a name is what the most telling of its words is.
typedef enum {
    HWR_WORDLESS, // numbers, and letters in ones and twos
    HWR_COMMON,   // words that name nobody, as in model_zoo or FastSpeech2
    HWR_STRANGE,  // initials, a nickname, or the name of a project that is not well known
    HWR_PERSONAL, // as in marta, jsmith or liuwei
} hwr_wording;

hwr_wording hwr_wording_of(hwr_span name);

// Where its first common word starts, or else its end. One of three letters may be there by chance.
const char *hwr_first_word_in(hwr_span text);

// Whether one of its words is a person's name and is known to be nothing else.
bool hwr_holds_a_sure_name(hwr_span name);

// Each has lists of words, as in words.h, up to a NULL.
extern const char *const hwr_common_words[], *const hwr_personal_names[],
                                                 *const hwr_pinyin_syllables[];
extern const char hwr_chinese_surnames[], hwr_namesakes[];
