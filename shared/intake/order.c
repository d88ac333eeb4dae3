#include "intake/order.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    hwr_entry *entry;
    size_t post;
} dated;

static int compare_dated(const void *left, const void *right) {
    const dated *a = left, *b = right;
    if (a->post != b->post) {
        return a->post < b->post ? -1 : 1;
    }
    int order = strcmp(a->entry->made_at, b->entry->made_at);
    return order ? order : (a->entry > b->entry) - (a->entry < b->entry);
}

// Those that have a time share out their places, and the others keep theirs.
void hwr_entries_rank(hwr_review *review, size_t first) {
    hwr_entry *entries = review->entries;
    dated *sorted = calloc(review->entry_count - first + 1, sizeof *sorted);
    size_t count = 0, post = 0;
    review->findings.out_of_memory |= !sorted;
    for (size_t i = first; i < review->entry_count; i++) {
        entries[i].rank = i;
        post += i > first && !hwr_origins_are_one_post(entries[i - 1].origin, entries[i].origin);
        if (sorted && *entries[i].made_at) {
            sorted[count++] = (dated){&entries[i], post};
        }
    }
    if (count) {
        qsort(sorted, count, sizeof *sorted, compare_dated);
    }
    for (size_t i = first, next = 0; next < count; i++) {
        if (*entries[i].made_at) {
            sorted[next++].entry->rank = i;
        }
    }
    free(sorted);
}
