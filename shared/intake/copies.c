#include "intake/copies.h"

#include "intake/links.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    hwr_entry *entry;
    const hwr_thread *thread; // when several are compared
} reference;

static int compare_places(const reference *a, const reference *b) {
    return (a->entry > b->entry) - (a->entry < b->entry);
}

static int compare_identities(const void *left, const void *right) {
    const reference *a = left, *b = right;
    int order = strcmp(hwr_text_string(&a->entry->identity), hwr_text_string(&b->entry->identity));
    return order ? order : compare_places(a, b);
}

// The original is the one that its author posted, in the oldest issue.
static int compare_ids(const void *left, const void *right) {
    const reference *a = left, *b = right;
    int order = strcmp(a->entry->report.id, b->entry->report.id);
    if (!order && a->thread) {
        order = !a->thread->link - !b->thread->link;
        order = order ? order : !a->entry->author - !b->entry->author;
        order = order ? order : hwr_links_compare(a->thread->link, b->thread->link);
    }
    return order ? order : compare_places(a, b);
}

static bool has_id(const hwr_entry *entry) {
    return *entry->report.id && hwr_report_is_valid(&entry->report);
}

// Whether they differ in nothing that both have. Each set of drops leaves its own account of them.
static bool agree(const cJSON *one, const cJSON *other) {
    if (cJSON_IsObject(one)) {
        for (const cJSON *member = one->child; member; member = member->next) {
            const cJSON *counterpart = hwr_json_member(other, member->string);
            if (counterpart && strcmp(member->string, "removed_evidence") != 0 &&
                !agree(member, counterpart)) {
                return false;
            }
        }
        return true;
    }
    if (cJSON_IsArray(one)) {
        for (one = one->child, other = other->child; one && other && agree(one, other);) {
            one = one->next;
            other = other->next;
        }
        return !one && !other;
    }
    return cJSON_Compare(one, other, true) ||
           (cJSON_IsString(one) && (strcmp(one->valuestring, HWR_MODEL_NAME_WITHHELD) == 0 ||
                                    strcmp(other->valuestring, HWR_MODEL_NAME_WITHHELD) == 0));
}

static bool are_one_run(const hwr_entry *one, const hwr_entry *other) {
    return one->report.format == other->report.format &&
           agree(one->report.rebuilt, other->report.rebuilt);
}

static bool shows_more(const hwr_entry *one, const hwr_entry *other) {
    hwr_verdict own = hwr_verdict_of(one->weighed->blame),
                others = hwr_verdict_of(other->weighed->blame);
    return own != others ? own < others : one->weighed_size > other->weighed_size;
}

// A report is the issue author's if they post it plainly anywhere, and otherwise the first's who
// does.
static int claim_to(const hwr_entry *entry) {
    if (entry->is_quoted) {
        return 0;
    }
    return entry->author && entry->is_by_reporter ? 2 : 1;
}

// Its owner's post takes the place of the first, and the other is the copy.
static void settle_copy(hwr_entry *later, hwr_entry *first) {
    if (claim_to(later) > claim_to(first)) {
        hwr_entry owners = *later;
        *later = *first;
        *first = owners;
    }
    later->standing = HWR_STANDING_COPY;
}

// A failure that disagrees still counts, so that no edit can hide one.
static void judge_namesake(const hwr_review *review, hwr_entry *later, hwr_entry *first) {
    size_t number = (size_t)(first - review->entries) + 1;
    hwr_place place = {"report_id", later->line};
    if (are_one_run(later, first)) {
        settle_copy(later, first);
        if (hwr_entries_share_author(later, first) && shows_more(later, first)) {
            first->weighed = later->weighed;
            first->weighed_size = later->weighed_size;
        }
        return;
    }
    bool is_pass = hwr_entry_status(later) == HWR_STATUS_REPORTED_PASS;
    later->standing = is_pass ? HWR_STANDING_EDITED : HWR_STANDING_OWN;
    hwr_findings_add(&later->report.findings, HWR_CODE_SAME_ID, HWR_ACTION_NOTED, place,
                     "This and report %zu share an id and disagree, so one of them was edited.%s",
                     number, is_pass ? " This pass does not count." : "");
}

static void remove_exact_copies(hwr_review *review, size_t first, reference *sorted) {
    size_t count = review->entry_count - first;
    for (size_t i = 0; i < count; i++) {
        hwr_entry *entry = sorted[i].entry = &review->entries[first + i];
        if (hwr_report_is_valid(&entry->report)) {
            hwr_report_write(&entry->report, &entry->identity);
            entry->weighed_size = entry->identity.length;
            review->findings.out_of_memory |= entry->identity.failed;
        }
    }
    qsort(sorted, count, sizeof *sorted, compare_identities);
    for (size_t original = 0, i = 1; i < count; i++) {
        const hwr_text *identity = &sorted[i].entry->identity;
        if (identity->length &&
            strcmp(identity->data, hwr_text_string(&sorted[original].entry->identity)) == 0) {
            settle_copy(sorted[i].entry, sorted[original].entry);
        } else {
            original = i;
        }
    }
    review->entry_count = first;
    for (size_t i = first; i < first + count; i++) {
        hwr_text_free(&review->entries[i].identity);
        if (review->entries[i].standing == HWR_STANDING_COPY) {
            hwr_entry_free(&review->entries[i]);
        } else {
            review->entries[review->entry_count++] = review->entries[i];
        }
    }
}

// Sorts them by id. Calls `judge` on each that is not the first of its id, with that one.
static void each_namesake(hwr_review *review, reference *references, size_t count,
                          void (*judge)(const hwr_review *, const reference *, const reference *)) {
    qsort(references, count, sizeof *references, compare_ids);
    for (size_t first = 0, i = 1; i < count; i++) {
        if (strcmp(references[i].entry->report.id, references[first].entry->report.id) == 0) {
            judge(review, &references[i], &references[first]);
        } else {
            first = i;
        }
    }
}

static void judge_in_one_issue(const hwr_review *review, const reference *later,
                               const reference *first) {
    judge_namesake(review, later->entry, first->entry);
}

void hwr_copies_settle(hwr_review *review, size_t first) {
    size_t count = review->entry_count - first;
    reference *references = count > 1 ? calloc(count, sizeof *references) : NULL;
    review->findings.out_of_memory |= count > 1 && !references;
    if (references) {
        remove_exact_copies(review, first, references);
        size_t with_ids = 0;
        for (size_t i = 0; i < count && first + i < review->entry_count; i++) {
            if (has_id(&review->entries[first + i])) {
                references[with_ids++].entry = &review->entries[first + i];
            }
        }
        each_namesake(review, references, with_ids, judge_in_one_issue);
    }
    free(references);
}

// Two downloads of one issue have one link.
static void judge_across_issues(const hwr_review *review, const reference *later,
                                const reference *first) {
    (void)review;
    const char *link = later->thread->link;
    if (later->thread != first->thread &&
        (!link || hwr_links_compare(link, first->thread->link) != 0) &&
        are_one_run(later->entry, first->entry)) {
        later->entry->standing = HWR_STANDING_FROM_ELSEWHERE;
    }
}

void hwr_copies_find_across_issues(hwr_review *review) {
    if (review->thread_count < 2 || review->entry_count < 2) {
        return;
    }
    reference *references = calloc(review->entry_count, sizeof *references);
    size_t count = 0;
    review->findings.out_of_memory |= !references;
    for (size_t t = 0; references && t < review->thread_count; t++) {
        const hwr_thread *thread = &review->threads[t];
        for (size_t i = thread->first_entry; i < thread->first_entry + thread->entry_count; i++) {
            references[count] = (reference){&review->entries[i], thread};
            count += has_id(&review->entries[i]) && review->entries[i].standing == HWR_STANDING_OWN;
        }
    }
    if (references) {
        each_namesake(review, references, count, judge_across_issues);
    }
    free(references);
}
