#include "framework/cards.h"

#include "json/strict.h"
#include "json/text.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

// Instances and partitions of one card have one address, and keep their order.
static int find_by_address(const hwr_native_card *card, unsigned index, const cJSON *listed) {
    int first = -1, matches = 0, place = 0;
    bool matches_at_index = false;
    for (const cJSON *device = listed->child; device; device = device->next, place++) {
        const char *address = hwr_json_string(device, "address");
        if (address && strncmp(card->address, address, strlen(address)) == 0) {
            first = matches++ ? first : place;
            matches_at_index |= place == (int)index;
        }
    }
    if (matches > 1) {
        return matches_at_index && place == (int)card->device_count ? (int)index : -1;
    }
    return first;
}

static int find_by_kin(const hwr_same_model *same_model, const cJSON *listed) {
    int found = -1, place = 0;
    uint32_t matches = 0;
    for (const cJSON *device = listed->child; device; device = device->next, place++) {
        if (hwr_json_is(device, "model", same_model->model) && matches++ == same_model->place) {
            found = place;
        }
    }
    return matches == same_model->count ? found : -1;
}

int hwr_card_find(const hwr_native_card *card, unsigned index, const cJSON *listed) {
    unsigned count = (unsigned)cJSON_GetArraySize(listed);
    if (count && card->address[0] && hwr_json_string(listed->child, "address")) {
        return find_by_address(card, index, listed);
    }
    if (count && card->same_model.count) {
        return find_by_kin(&card->same_model, listed);
    }
    // The driver sets the order, so two runtimes that list as many agree on it.
    return index < count && (!card->device_count || card->device_count == count) ? (int)index : -1;
}

typedef struct {
    long number; // 86 for sm_86; 0x90a for gfx90a; 0 if it is of no known form
    char suffix; // NVIDIA's `a` is for that one chip
    bool is_ptx, is_amd, is_generic;
} architecture;

static architecture architecture_of(const char *name) {
    const char *end = name + strlen(name);
    architecture found = {.is_ptx = hwr_starts_with(name, end, "compute_"),
                          .is_amd = hwr_starts_with(name, end, "gfx"),
                          .is_generic = strstr(name, "generic") != NULL};
    if (found.is_ptx || found.is_amd || hwr_starts_with(name, end, "sm_")) {
        char *rest;
        found.number = strtol(name + strcspn(name, "0123456789"), &rest, found.is_amd ? 16 : 10);
        found.suffix = *rest;
    }
    return found;
}

static bool runs(architecture card, architecture code) {
    if (card.is_amd || code.suffix == 'a') {
        return card.number == code.number;
    }
    return card.number >= code.number && (code.is_ptx || card.number / 10 == code.number / 10);
}

hwr_architecture_gap hwr_card_architecture_gap(const char *card_name, const cJSON *built) {
    architecture card = architecture_of(card_name ? card_name : "");
    long oldest = LONG_MAX, newest = 0;
    const cJSON *name;
    cJSON_ArrayForEach(name, built) {
        architecture code = architecture_of(cJSON_IsString(name) ? name->valuestring : "");
        if (!code.number || code.is_generic || code.is_amd != card.is_amd || runs(card, code)) {
            return HWR_GAP_NONE;
        }
        oldest = code.number < oldest ? code.number : oldest;
        newest = code.number > newest ? code.number : newest;
    }
    if (!card.number || !newest) {
        return HWR_GAP_NONE;
    }
    return card.number > newest   ? HWR_GAP_NEWER
           : card.number < oldest ? HWR_GAP_OLDER
                                  : HWR_GAP_LEFT_OUT;
}
