// Copies a report's values into the structs of contents.h, as the field table's slots say.
#pragma once

#include "report/field.h"

// The memory of the lists. It starts zeroed.
typedef struct {
    struct hwr_pool_block *blocks;
    bool out_of_memory;
} hwr_pool;

// Zeroed memory that lasts as long as the pool. NULL for no items, or if there is none.
void *hwr_pool_allocate(hwr_pool *pool, size_t count, size_t item_size);
void hwr_pool_free(hwr_pool *pool);

// `value` follows the table, or is NULL. `record` starts zeroed, and borrows its strings.
void hwr_decode(const hwr_field *field, const cJSON *value, void *record, hwr_pool *pool);
