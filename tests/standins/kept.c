#include "standins/kept.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// Each step can be undone, so one wrong word always gives another key.
uint64_t kept_key(uint64_t so_far, const void *data, size_t bytes) {
    for (size_t at = 0; at < bytes; at += sizeof(uint64_t)) {
        uint64_t word;
        memcpy(&word, (const char *)data + at, sizeof word);
        word *= 0xBF58476D1CE4E5B9U;
        so_far = (so_far ^ so_far >> 32 ^ word ^ word >> 29) * 0x9E3779B97F4A7C15U;
    }
    return so_far;
}

static FILE *open_result(uint64_t key, const char *mode) {
    char path[sizeof KEPT_FOLDER "/0123456789abcdef"];
    snprintf(path, sizeof path, "%s/%016" PRIx64, KEPT_FOLDER, key);
    return fopen(path, mode);
}

bool kept_read(uint64_t key, void *result, size_t bytes) {
    FILE *file = open_result(key, "rb");
    if (!file) {
        return false;
    }
    bool is_whole = fread(result, 1, bytes, file) == bytes;
    fclose(file);
    return is_whole;
}

// All writers of a file write the same bytes and none cuts it, so it is either right or too short.
void kept_write(uint64_t key, const void *result, size_t bytes) {
    FILE *made = open_result(key, "ab");
    if (made) {
        fclose(made);
    }
    FILE *file = open_result(key, "r+b");
    if (file) {
        fwrite(result, 1, bytes, file);
        fclose(file);
    }
}
