
#include "report/contents.h"
#include "json/strict.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct hwr_pool_block {
    struct hwr_pool_block *next;
    max_align_t bytes[];
} block;

void *hwr_pool_allocate(hwr_pool *pool, size_t count, size_t item_size) {
    if (!count) {
        return NULL;
    }
    block *made = calloc(1, sizeof *made + count * item_size);
    if (!made) {
        pool->out_of_memory = true;
        return NULL;
    }
    made->next = pool->blocks;
    pool->blocks = made;
    return made->bytes;
}

void hwr_pool_free(hwr_pool *pool) {
    while (pool->blocks) {
        block *first = pool->blocks;
        pool->blocks = first->next;
        free(first);
    }
}

static unsigned unsigned_of(const hwr_field *field, const cJSON *value) {
    unsigned set = 0;
    switch (field->kind) {
    case HWR_KIND_NUMBER:
        return (unsigned)value->valuedouble;
    case HWR_KIND_ENUM:
        return hwr_term_find(field->values, value->valuestring);
    case HWR_KIND_LIST:
        for (const cJSON *item = value->child; item; item = item->next) {
            set |= HWR_BIT(unsigned_of(field->item, item));
        }
        return set;
    default:
        return cJSON_IsTrue(value) ? HWR_FLAG_TRUE : HWR_FLAG_FALSE;
    }
}

static const char *string_of(const hwr_field *field, const cJSON *value) {
    bool is_withheld = field->kind == HWR_KIND_MODEL_NAME &&
                       strcmp(value->valuestring, HWR_MODEL_NAME_WITHHELD) == 0;
    return is_withheld ? NULL : value->valuestring;
}

static void decode_list(const hwr_field *field, const cJSON *list, char *record, hwr_pool *pool) {
    hwr_slot slot = field->slot;
    char *items = hwr_pool_allocate(pool, (size_t)cJSON_GetArraySize(list), slot.item_size);
    size_t count = 0;
    for (const cJSON *entry = list->child; items && entry; entry = entry->next) {
        hwr_decode(field->item, entry, items + slot.item_size * count++, pool);
    }
    memcpy(record + slot.offset, (const void *)&items, sizeof items);
    memcpy(record + slot.count_offset, &count, sizeof count);
}

static void store(const hwr_field *field, const cJSON *value, char *record, hwr_pool *pool) {
    void *place = record + field->slot.offset;
    switch (field->slot.storage) {
    case HWR_STORE_DOUBLE:
        *(double *)place = value->valuedouble;
        break;
    case HWR_STORE_UNSIGNED:
        *(unsigned *)place = unsigned_of(field, value);
        break;
    case HWR_STORE_BOOL:
        *(bool *)place = !cJSON_IsFalse(value);
        break;
    case HWR_STORE_STRING:
        *(const char **)place = string_of(field, value);
        break;
    case HWR_STORE_JSON:
        *(const cJSON **)place = value;
        break;
    case HWR_STORE_LIST:
        decode_list(field, value, record, pool);
        break;
    case HWR_STORE_NOWHERE:
    case HWR_STORE_RECORD:
        break;
    }
}

void hwr_decode(const hwr_field *field, const cJSON *value, void *record, hwr_pool *pool) {
    void *place = (char *)record + field->slot.offset;
    if (value) {
        store(field, value, record, pool);
    } else if (field->slot.storage == HWR_STORE_DOUBLE) {
        *(double *)place = NAN;
    }
    void *holder = field->slot.storage == HWR_STORE_RECORD ? place : record;
    for (const hwr_field *member = field->members; member && member->name; member++) {
        if (member->slot.storage || member->members) {
            hwr_decode(member, value ? hwr_json_member(value, member->name) : NULL, holder, pool);
        }
    }
}
