// Strict JSON, parsed into cJSON's tree. cJSON's own parser accepts bad numbers, escapes and
// control bytes, cuts strings at \u0000, recurses 1,000 deep and keeps no line numbers.
#pragma once

#include <cJSON.h>
#include <stdbool.h>
#include <stddef.h>

#define HWR_JSON_MAX_DEPTH 32
#define HWR_JSON_MAX_VALUES 1000000

typedef enum {
    HWR_JSON_CUT_SHORT = 1,
    HWR_JSON_NO_START,
    HWR_JSON_TRAILING_COMMA,
    HWR_JSON_MISSING_COMMA,
    HWR_JSON_BAD_STRING,
    HWR_JSON_BAD_NUMBER,
    HWR_JSON_COLOURED,
    HWR_JSON_GRAPHQL,
    HWR_JSON_UNEXPECTED,
    HWR_JSON_TOO_DEEP,
    HWR_JSON_TOO_MANY_VALUES,
    HWR_JSON_NO_MEMORY,
    HWR_JSON_OK,
} hwr_json_status;

typedef struct {
    hwr_json_status status;
    size_t end;  // just past the value, or at the fault
    size_t line; // of `end`
    cJSON *root; // the caller deletes it; NULL on a fault
} hwr_json;

// Parses the one value that `bytes` begins with. They must be UTF-8, and start on `first_line`.
hwr_json hwr_json_parse(const char *bytes, size_t length, size_t first_line);

// What is wrong, as a sentence that quotes none of the input.
const char *hwr_json_explain(hwr_json_status status);

// An empty value of one of cJSON's types, on no line. NULL when memory runs out.
cJSON *hwr_json_new(int type);

// The line on which a parsed value starts; 0 for one from hwr_json_new.
size_t hwr_json_line(const cJSON *value);

// The later of two members with one name, at any depth. False when memory runs out.
bool hwr_json_find_duplicate(const cJSON *value, const cJSON **duplicate);

// Case-sensitive look-ups that give NULL for a missing object, member or type.
const cJSON *hwr_json_member(const cJSON *object, const char *key);
const char *hwr_json_string(const cJSON *object, const char *key);
bool hwr_json_is(const cJSON *object, const char *key, const char *expected);
