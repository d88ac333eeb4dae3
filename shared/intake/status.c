#include "intake/status.h"

#include <stdlib.h>
#include <string.h>

// An answer is looked for among this many of the author's next passes, and as many of their last.
// That keeps the time linear.
#define MOST_PASSES_TRIED 256

#define WHERE_AUTHORS_ARE                                                                        \
    " Authors are known from `gh issue view NUMBER --json url,author,title,body,comments`, but " \
    "never for a quote or a deleted account."

hwr_status hwr_claim_status(const hwr_claim *claim) {
    if (claim->is_excused) {
        return HWR_STATUS_REPORTED_FAILURE;
    }
    return hwr_assessment_status(claim->account.assessment, claim->blame);
}

bool hwr_entry_counts(const hwr_entry *entry) {
    return hwr_report_is_valid(&entry->report) && entry->standing <= HWR_STANDING_FROM_ELSEWHERE;
}

static bool is_pass(const hwr_claim *claim) {
    return hwr_claim_status(claim) == HWR_STATUS_REPORTED_PASS;
}

static bool is_failure(const hwr_claim *claim) {
    return hwr_entry_counts(claim->entry) && hwr_claim_status(claim) == HWR_STATUS_REPORTED_FAILURE;
}

static bool is_open(const hwr_claim *claim) {
    return is_failure(claim) && !claim->is_excused && !claim->answer;
}

// False when memory runs out. A card that was not tested has a claim only if it shows a failure.
static bool add_claim(hwr_claims *claims, hwr_entry *entry, const hwr_device_record *device) {
    const hwr_assessment *assessment = entry->weighed;
    hwr_status own = hwr_assessment_status(assessment, hwr_assessment_blame_on(assessment, device));
    if (device->role == HWR_ROLE_MENTIONED && own != HWR_STATUS_REPORTED_FAILURE) {
        return true;
    }
    hwr_claim *items = hwr_array_grow(claims->items, claims->count, sizeof *items);
    if (items) {
        claims->items = items;
        items[claims->count++] = (hwr_claim){.entry = entry,
                                             .account = {assessment, device},
                                             .blame = hwr_assessment_blame_for(assessment, device),
                                             .is_excused = device->role == HWR_ROLE_PASSED_OVER &&
                                                           own == HWR_STATUS_REPORTED_PASS};
    }
    return items != NULL;
}

static int compare_by_rank(const void *left, const void *right) {
    const hwr_claim *a = left, *b = right;
    if (a->entry != b->entry) {
        return a->entry->rank < b->entry->rank ? -1 : 1;
    }
    return (a->account.device > b->account.device) - (a->account.device < b->account.device);
}

static hwr_claims list_claims(hwr_review *review, const hwr_thread *thread) {
    hwr_claims claims = {0};
    for (size_t i = thread->first_entry; i < thread->first_entry + thread->entry_count; i++) {
        hwr_entry *entry = &review->entries[i];
        if (!hwr_report_is_valid(&entry->report)) {
            continue;
        }
        HWR_EACH_DEVICE(device, entry->weighed->contents) {
            review->findings.out_of_memory |= !add_claim(&claims, entry, device);
        }
    }
    if (claims.count) {
        qsort(claims.items, claims.count, sizeof *claims.items, compare_by_rank);
    }
    return claims;
}

// Why `pass`, which the same author posted later, does not answer `failure`.
static hwr_mismatch find_mismatch(const hwr_claim *pass, const hwr_claim *failure) {
    hwr_mismatch mismatch = hwr_answer_failure(pass->account, failure->account);
    bool is_copy = pass->entry->standing != HWR_STANDING_OWN ||
                   strcmp(pass->entry->report.id, failure->entry->report.id) == 0;
    return is_copy && mismatch > HWR_MISMATCH_COPY ? HWR_MISMATCH_COPY : mismatch;
}

typedef struct {
    hwr_claim *claim;
} reference;

// Each author's passes come before their other claims, and both keep their order.
static int compare_by_author(const void *left, const void *right) {
    const hwr_claim *a = ((const reference *)left)->claim, *b = ((const reference *)right)->claim;
    int order = strcmp(a->entry->author, b->entry->author);
    order = order ? order : is_pass(b) - is_pass(a);
    return order ? order : (a > b) - (a < b);
}

static void tell_mismatch(const hwr_review *review, const hwr_claim *pass, const hwr_claim *failure,
                          hwr_mismatch why) {
    if (hwr_entry_is_copy_of(pass->entry, failure->entry)) { // its other devices may have passed
        return;
    }
    hwr_findings_add(&pass->entry->report.findings, HWR_CODE_NO_ANSWER, HWR_ACTION_NOTED,
                     (hwr_place){.line = pass->entry->line},
                     "This pass does not answer the failure on %s in report %zu: it %s.%s",
                     failure->account.device->name, (size_t)(failure->entry - review->entries) + 1,
                     hwr_term_name(hwr_mismatch_words, why),
                     pass->entry->author && failure->entry->author ? "" : WHERE_AUTHORS_ARE);
}

// `passes` are the author's own that were posted later.
static void find_answer(const hwr_review *review, hwr_claim *failure, const reference *passes,
                        size_t count) {
    const hwr_claim *nearest = NULL;
    hwr_mismatch why = 0;
    size_t tried = count < 2 * MOST_PASSES_TRIED ? count : 2 * MOST_PASSES_TRIED;
    for (size_t left = tried; left > 0 && why != HWR_MISMATCH_NONE; left--) {
        size_t skipped = left > MOST_PASSES_TRIED ? count - tried : 0; // those in the middle
        const hwr_claim *pass = passes[left - 1 + skipped].claim;
        hwr_mismatch mismatch = find_mismatch(pass, failure);
        if (mismatch > why) {
            nearest = pass;
            why = mismatch;
        }
    }
    failure->answer = why == HWR_MISMATCH_NONE ? nearest : NULL;
    failure->has_later_pass = nearest != NULL;
    if (failure->answer) {
        nearest->entry->answered = failure->entry;
    }
    if (nearest && is_open(failure)) {
        tell_mismatch(review, nearest, failure, why);
    }
}

// Returns whether the author had failures, and each has an answer.
static bool judge_author(const hwr_review *review, const reference *own, size_t count) {
    size_t passes = 0, earlier = 0, failures = 0, open = 0;
    uint32_t failed_backends = 0;
    while (passes < count && is_pass(own[passes].claim)) {
        passes++;
    }
    for (size_t i = passes; i < count; i++) {
        hwr_claim *claim = own[i].claim;
        while (earlier < passes && own[earlier].claim->entry->rank <= claim->entry->rank) {
            earlier++;
        }
        if (is_failure(claim)) {
            find_answer(review, claim, own + earlier, passes - earlier);
            failures += !claim->is_excused;
            // A GPU that failed before, and that `auto` now passes over, is failing again.
            uint32_t backend = HWR_BIT(claim->account.device->backend);
            open += !claim->answer && (!claim->is_excused || (failed_backends & backend));
            failed_backends |= claim->is_excused ? 0 : backend;
        }
    }
    return failures && !open;
}

static void judge_authors(hwr_review *review, hwr_claims claims) {
    reference *sorted = calloc(claims.count, sizeof *sorted);
    size_t count = 0;
    review->findings.out_of_memory |= !sorted;
    for (size_t i = 0; sorted && i < claims.count; i++) {
        sorted[count].claim = &claims.items[i];
        count += claims.items[i].entry->author != NULL;
    }
    if (count) {
        qsort(sorted, count, sizeof *sorted, compare_by_author);
    }
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count &&
               strcmp(sorted[end].claim->entry->author, sorted[first].claim->entry->author) == 0) {
            end++;
        }
        bool is_resolved = judge_author(review, sorted + first, end - first);
        for (size_t i = first; i < end; i++) {
            sorted[i].claim->is_resolved = is_resolved;
        }
    }
    free(sorted);
}

// Where the reporter has posted no later pass, the next one of anyone else's is explained.
static void tell_of_others_passes(const hwr_review *review, hwr_claims claims) {
    const hwr_claim *waiting = NULL;
    for (const hwr_claim *claim = claims.items; claim < claims.items + claims.count; claim++) {
        if (is_open(claim) && claim->entry->is_by_reporter && !claim->has_later_pass) {
            waiting = claim;
        } else if (waiting && is_pass(claim) && claim->entry != waiting->entry) {
            tell_mismatch(review, claim, waiting, HWR_MISMATCH_AUTHOR);
            waiting = NULL;
        }
    }
}

// A bad paste decides the status only if it is the reporter's, and they have not replaced it.
static bool has_deciding_bad_paste(hwr_review *review, const hwr_thread *thread) {
    hwr_entry *first = review->entries + thread->first_entry, *end = first + thread->entry_count;
    size_t replaced_below = 0;
    for (const hwr_entry *entry = first; entry < end; entry++) {
        if (entry->is_by_reporter && entry->author && hwr_entry_counts(entry) &&
            entry->rank > replaced_below) {
            replaced_below = entry->rank;
        }
    }
    bool decides = false;
    for (hwr_entry *entry = first; entry < end; entry++) {
        if (hwr_report_is_valid(&entry->report)) {
            continue;
        }
        if (entry->is_by_reporter && entry->rank >= replaced_below) {
            decides = true;
        } else {
            hwr_findings_add(&entry->report.findings, HWR_CODE_SET_ASIDE, HWR_ACTION_NOTED,
                             (hwr_place){.line = entry->line},
                             "This does not make the issue invalid, as %s.",
                             entry->is_by_reporter ? "its author posted a valid report later"
                                                   : "it is not by the issue's author");
        }
    }
    return decides;
}

// The rank after that of the reporter's last pass that answers a failure; or the thread's first.
static size_t after_last_answer(size_t first, hwr_claims claims) {
    for (const hwr_claim *claim = claims.items; claim < claims.items + claims.count; claim++) {
        if (claim->answer && claim->entry->is_by_reporter && claim->answer->entry->rank >= first) {
            first = claim->answer->entry->rank + 1;
        }
    }
    return first;
}

// A quoted report has no known author, but the reporter may have pasted their own that way.
static hwr_entry *find_quoted_failure(hwr_claims claims, size_t since) {
    for (const hwr_claim *claim = claims.items; claim < claims.items + claims.count; claim++) {
        hwr_entry *entry = claim->entry;
        if (entry->rank >= since && entry->is_by_reporter && entry->is_quoted && is_open(claim)) {
            return entry;
        }
    }
    return NULL;
}

static bool is_posted_whole(const hwr_entry *bad, const hwr_entry *end) {
    for (const hwr_entry *later = bad + 1; later < end && later - bad <= MOST_PASSES_TRIED;
         later++) {
        if (*bad->shown_id && hwr_report_is_valid(&later->report) &&
            strcmp(bad->shown_id, later->report.id) == 0) {
            return true;
        }
    }
    return false;
}

// One with no time may be the newest of its post, wherever it stands.
static hwr_entry *find_unread_paste(hwr_review *review, const hwr_thread *thread, size_t since) {
    hwr_entry *first = review->entries + thread->first_entry, *end = first + thread->entry_count;
    for (hwr_entry *entry = first; entry < end; entry++) {
        bool may_be_later =
            entry->rank >= since ||
            (!*entry->made_at &&
             hwr_origins_are_one_post(entry->origin, review->entries[since - 1].origin));
        if (may_be_later && entry->is_by_reporter && !hwr_report_is_valid(&entry->report) &&
            !is_posted_whole(entry, end)) {
            return entry;
        }
    }
    return NULL;
}

// Withdraws the reporter's resolution if they may have failed again since its last answer. Returns
// whether that is by a failure that can be read, which no one else's resolution outweighs.
static bool weigh_doubt(hwr_review *review, const hwr_thread *thread, hwr_claims claims) {
    size_t since = after_last_answer(thread->first_entry, claims);
    hwr_entry *quoted = find_quoted_failure(claims, since);
    hwr_entry *doubt = quoted ? quoted : find_unread_paste(review, thread, since);
    bool is_withdrawn = false;
    for (hwr_claim *claim = claims.items; doubt && claim < claims.items + claims.count; claim++) {
        is_withdrawn |= claim->is_resolved && claim->entry->is_by_reporter;
        claim->is_resolved &= !claim->entry->is_by_reporter;
    }
    if (is_withdrawn) {
        hwr_findings_add(&doubt->report.findings, HWR_CODE_NO_ANSWER, HWR_ACTION_NOTED,
                         (hwr_place){.line = doubt->line},
                         "This may be a new failure of the issue's author. So the issue is not "
                         "resolved until they post a new pass on the device that failed.");
    }
    return quoted != NULL;
}

static hwr_status status_of(const hwr_thread *thread, hwr_claims claims, bool may_be_failing) {
    hwr_status latest =
        thread->says_could_not_run ? HWR_STATUS_COULD_NOT_RUN : HWR_STATUS_NO_REPORT;
    bool is_reporter_resolved = false, is_anyone_resolved = false;
    for (const hwr_claim *claim = claims.items; claim < claims.items + claims.count; claim++) {
        bool is_reporters = claim->entry->is_by_reporter && claim->entry->author;
        if (is_reporters && is_open(claim)) {
            return HWR_STATUS_REPORTED_FAILURE;
        }
        is_reporter_resolved |= is_reporters && claim->is_resolved;
        is_anyone_resolved |= claim->is_resolved && !may_be_failing;
        if (hwr_entry_counts(claim->entry)) {
            latest = hwr_assessment_status(claim->entry->weighed, claim->entry->weighed->blame);
        }
    }
    return is_reporter_resolved || (is_anyone_resolved && latest != HWR_STATUS_REPORTED_FAILURE)
               ? HWR_STATUS_RESOLVED_FOR_REPORTER
               : latest;
}

hwr_claims hwr_thread_judge(hwr_review *review, hwr_thread *thread) {
    hwr_claims claims = list_claims(review, thread);
    if (claims.count > 1) {
        judge_authors(review, claims);
        tell_of_others_passes(review, claims);
    }
    bool is_invalid = has_deciding_bad_paste(review, thread);
    bool may_be_failing = claims.count && weigh_doubt(review, thread, claims);
    for (hwr_claim *claim = claims.items; claim < claims.items + claims.count; claim++) {
        thread->open_failures += is_open(claim);
        claim->is_resolved &= !(is_invalid && claim->entry->is_by_reporter);
    }
    thread->status = is_invalid ? HWR_STATUS_INVALID : status_of(thread, claims, may_be_failing);
    return claims;
}
