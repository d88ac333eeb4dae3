// The page's whole content. Its script draws this, and holds no field name and no rule.
#include "intake/status.h"
#include "present/diff.h"
#include "present/notices.h"
#include "present/places.h"
#include "present/summary.h"
#include "present/tables.h"
#include "present/view_parts.h"

#include <math.h>

// A list of thousands would stall the page; the command line has them all.
#define MAX_LISTED_REPORTS 200

void hwr_view_write_text(hwr_writer *writer, const char *key, hwr_text *text) {
    hwr_write_string(writer, key, hwr_text_string(text));
    writer->text->failed |= text->failed;
    hwr_text_free(text);
}

void hwr_view_write_place(hwr_writer *writer, const hwr_review *review, hwr_origin origin,
                          hwr_place place, size_t column) {
    hwr_text words = {0};
    hwr_place_put(&words, review, origin, place, column);
    hwr_view_write_text(writer, "place", &words);
}

// Another tool's dump is not valid either, but that is no news.
static bool was_rebuilt_from_damage(const hwr_report *report) {
    return !hwr_report_is_valid(report) && !(report->findings.codes & HWR_BIT(HWR_CODE_RAW_DUMP));
}

static const hwr_thread *thread_of(const hwr_review *review, const hwr_entry *entry) {
    for (size_t i = 0; entry && i < review->thread_count; i++) {
        const hwr_thread *thread = &review->threads[i];
        if ((size_t)(entry - review->entries) - thread->first_entry < thread->entry_count) {
            return thread;
        }
    }
    return NULL;
}

// A pass is no good news while its issue has a failure that it does not answer.
static bool leaves_failure_open(const hwr_review *review, const hwr_entry *entry) {
    const hwr_thread *thread = thread_of(review, entry);
    return thread && thread->open_failures && hwr_entry_status(entry) == HWR_STATUS_REPORTED_PASS;
}

// The status that the picked report's issue has, or the whole input.
static hwr_status status_around(const hwr_review *review, const hwr_entry *picked) {
    const hwr_thread *thread = review->issue_count > 1 ? thread_of(review, picked) : NULL;
    return thread ? thread->status : review->status;
}

// What is invalid shows no sign of success, but a fault in it still shows.
static hwr_verdict describe_invalid(hwr_summary *summary, const hwr_entry *entry) {
    hwr_verdict verdict = hwr_verdict_of(entry->assessment->blame);
    bool is_damaged = was_rebuilt_from_damage(&entry->report);
    hwr_text_put(&summary->headline,
                 is_damaged ? "Not a valid report" : "This input holds a report that is not valid");
    hwr_text_format(&summary->details, "%s has the verdict `%s`.\n",
                    is_damaged ? "Rebuilt from its permitted values, it"
                               : "By itself, the chosen one",
                    hwr_term_name(hwr_verdict_names, verdict));
    return verdict == HWR_VERDICT_FAULTY ? verdict : HWR_VERDICT_UNUSABLE;
}

static hwr_verdict describe_verdict(hwr_summary *summary, const hwr_review *review,
                                    const hwr_entry *entry) {
    hwr_verdict verdict = hwr_verdict_of(entry->assessment->blame);
    *summary = hwr_summary_new(entry->assessment);
    if (!leaves_failure_open(review, entry)) {
        return verdict;
    }
    hwr_text_put(&summary->headline, "; a failure here is still open");
    return HWR_VERDICT_WARNING;
}

// Another tool's dump is invalid, but has its own words.
static bool is_in_doubt(const hwr_review *review, const hwr_entry *entry) {
    return was_rebuilt_from_damage(&entry->report) ||
           (hwr_report_is_valid(&entry->report) &&
            status_around(review, entry) == HWR_STATUS_INVALID);
}

// In a list of reports, each speaks for itself.
static void write_outcome(hwr_writer *writer, const hwr_review *review, const hwr_entry *entry,
                          bool is_in_list) {
    hwr_summary summary = {0};
    hwr_verdict tone = HWR_VERDICT_UNTESTED;
    if (entry && entry->report.contents) {
        bool is_invalid =
            is_in_list ? was_rebuilt_from_damage(&entry->report) : is_in_doubt(review, entry);
        tone = is_invalid ? describe_invalid(&summary, entry)
                          : describe_verdict(&summary, review, entry);
    } else if (entry || review->status == HWR_STATUS_INVALID) {
        tone = HWR_VERDICT_UNUSABLE;
        hwr_text_put(&summary.headline, "No report can be made of this");
        hwr_text_put(&summary.details, "The checks below say why.\n");
    } else {
        hwr_text_put(&summary.headline,
                     review->status == HWR_STATUS_NO_REPORT ? "No report found" : "Could not run");
    }
    hwr_write_term(writer, "tone", hwr_severity_names, tone);
    hwr_view_write_text(writer, "headline", &summary.headline);
    hwr_view_write_text(writer, "details", &summary.details);
}

static void write_alert(hwr_writer *writer, const hwr_review *review, const hwr_entry *entry) {
    hwr_text alert = {0};
    if (entry && entry->report.rebuilt && !hwr_report_is_valid(&entry->report)) {
        hwr_text_put(&alert, "The output is a rebuilt report, and not the input as it stands. ");
    }
    if (review->marks.places) {
        hwr_text_put(&alert, "The input seems to hold private data, which is marked below.");
    }
    hwr_view_write_text(writer, "alert", &alert);
}

static void write_byline(hwr_writer *writer, const hwr_entry *entry) {
    const hwr_contents *contents = entry->report.contents;
    hwr_text words = {0};
    hwr_text_put(&words, entry->is_quoted ? "Quoted" : "Posted");
    hwr_text_format(&words, " by %s",
                    entry->author      ? entry->author
                    : entry->is_quoted ? "someone"
                                       : "an unknown author");
    hwr_text_put(&words, entry->author && entry->is_by_reporter ? ", who opened the issue" : "");
    if (*entry->posted_at) {
        hwr_text_format(&words, ", on %.10s at %.5s UTC", entry->posted_at, entry->posted_at + 11);
    }
    if (contents && contents->generated_at) {
        hwr_text_format(&words, "; run on %.10s", contents->generated_at);
    }
    hwr_text_put(&words, entry->standing == HWR_STANDING_COPY ? "; a copy of another here" : "");
    hwr_view_write_text(writer, "byline", &words);
}

static void write_status(hwr_writer *writer, const hwr_review *review, const hwr_entry *picked) {
    bool is_valid = picked && hwr_report_is_valid(&picked->report);
    hwr_write_string(writer, "validity",
                     !review->entry_count          ? ""
                     : hwr_review_is_valid(review) ? "Valid."
                     : is_valid                    ? "Another report here is not valid."
                                                   : "Not valid.");
    hwr_write_bool(writer, "valid", hwr_review_is_valid(review));
    const hwr_thread *thread = review->issue_count > 1 ? thread_of(review, picked) : NULL;
    hwr_status status = status_around(review, picked);
    hwr_write_bool(writer, "isInvalid", status == HWR_STATUS_INVALID);
    hwr_text words = {0};
    hwr_text_format(&words, thread ? "Status of issue %zu in this list" : "Status",
                    thread ? thread->number : 0);
    hwr_text_format(&words, ": `%s`. %s", hwr_term_name(hwr_status_names, status),
                    hwr_term_name(hwr_status_meanings, status));
    if (review->entry_count > 1 && review->open_failures) {
        hwr_text_format(&words, " Open failures in this input: %zu.", review->open_failures);
    }
    hwr_view_write_text(writer, "status", &words);
}

static void write_thread(hwr_writer *writer, const hwr_review *review, const hwr_entry *picked) {
    hwr_write_open(writer, "thread", '{');
    write_status(writer, review, picked);
    hwr_write_number(writer, "count", (double)review->entry_count);
    hwr_write_bool(writer, "isIssue", review->entry_count && review->entries[0].origin.issue);
    hwr_write_open(writer, "reports", '[');
    size_t count = review->entry_count;
    for (size_t i = count > MAX_LISTED_REPORTS ? count - MAX_LISTED_REPORTS : 0; i < count; i++) {
        const hwr_entry *entry = &review->entries[i];
        hwr_write_open(writer, NULL, '{');
        hwr_write_number(writer, "number", (double)i + 1);
        hwr_write_bool(writer, "picked", entry == picked);
        hwr_write_bool(writer, "valid", hwr_report_is_valid(&entry->report));
        hwr_view_write_place(writer, review, entry->origin, (hwr_place){.line = entry->line}, 0);
        write_byline(writer, entry);
        write_outcome(writer, review, entry, true);
        hwr_write_close(writer, '}');
    }
    hwr_write_close(writer, ']');
    hwr_write_close(writer, '}');
}

static void write_notice(hwr_writer *writer, hwr_notice *notice) {
    hwr_write_open(writer, NULL, '{');
    hwr_write_term(writer, "tone", hwr_severity_names, notice->verdict);
    hwr_write_term(writer, "label", hwr_severity_labels, notice->verdict);
    hwr_write_string(writer, "codes",
                     notice->where.length ? notice->where.data : hwr_kind_name(notice->kind));
    hwr_view_write_text(writer, "title", &notice->title);
    hwr_write_open(writer, "advice", '[');
    for (size_t i = 0; i < notice->advice_count; i++) {
        hwr_write_open(writer, NULL, '{');
        hwr_view_write_text(writer, "happened", &notice->advice[i].happened);
        hwr_view_write_text(writer, "tryNext", &notice->advice[i].try_next);
        hwr_write_close(writer, '}');
    }
    hwr_write_close(writer, ']');
    hwr_write_close(writer, '}');
}

// What the output tells of its owner, for beside the buttons that take it.
static void write_warning(hwr_writer *writer, const hwr_contents *kept) {
    bool names_model = false;
    HWR_EACH_DEVICE(device, kept) {
        names_model |= device->hardware.model || (device->gpu && device->gpu->model);
    }
    hwr_text words = {0};
    if (kept->gpu_count || kept->benchmark_count || kept->memory_test_count ||
        !isnan(kept->trace.processes)) {
        hwr_text_format(&words, "This has readings that %s. ",
                        names_model
                            ? "can make your machine recognisable, and names the GPU's model"
                            : "give away the GPU's model, and can make your machine recognisable");
    } else if (names_model) {
        hwr_text_put(&words,
                     "This names the GPU's model. A rare one can make your machine recognisable. ");
    }
    if (kept->removed_verdict) {
        hwr_text_format(&words, "It still gives the verdict `%s`. ",
                        hwr_term_name(hwr_verdict_names, kept->removed_verdict));
    }
    hwr_text_put(&words, "Posting is public and your own act, and cannot be fully erased.");
    hwr_view_write_text(writer, "warning", &words);
}

static void write_findings(hwr_writer *writer, const hwr_review *review, const hwr_entry *entry) {
    hwr_figures figures = {.json = writer, .assessment = entry->assessment};
    hwr_write_open(writer, "devices", '[');
    hwr_tables_add_overview(&figures);
    hwr_write_close(writer, ']');
    hwr_write_open(writer, "problems", '[');
    for (hwr_problem_group group = {0}; hwr_assessment_next_group(entry->assessment, &group);) {
        hwr_notice notice = hwr_notice_new(entry->assessment, group);
        write_notice(writer, &notice);
        hwr_notice_free(&notice);
    }
    hwr_write_close(writer, ']');
    hwr_write_open(writer, "changes", '[');
    hwr_figures_of_thread(review, entry, &figures);
    hwr_write_close(writer, ']');
    hwr_write_open(writer, "figures", '[');
    hwr_tables_add(entry->report.contents, &figures);
    hwr_write_close(writer, ']');
}

// The headings are those of .github/ISSUE_TEMPLATE/hardware-report.yml.
static void write_output(hwr_writer *writer, const hwr_entry *entry, const hwr_report *kept) {
    static const char *const answers[] = {[HWR_STATUS_COULD_NOT_RUN] = "Could not run",
                                          [HWR_STATUS_NOT_RUN] = "Imported from another tool",
                                          [HWR_STATUS_REPORTED_FAILURE] = "Failed",
                                          [HWR_STATUS_REPORTED_PASS] = "Passed"};
    hwr_text json = {0};
    hwr_report_write(kept, &json);
    hwr_text issue = {0};
    hwr_text_format(&issue, "### Outcome\n\n%s\n\n### Report\n\n```json\n%s```\n",
                    answers[hwr_entry_status(entry)], hwr_text_string(&json));
    hwr_view_write_text(writer, "output", &json);
    hwr_view_write_text(writer, "issueText", &issue);
    // Choices last for as long as this stays the same.
    hwr_report_write(&entry->report, &json);
    hwr_view_write_text(writer, "whole", &json);
}

void hwr_command_view(const hwr_review *review, const hwr_choices *choices, hwr_answer *answer) {
    const hwr_entry *entry = hwr_choices_pick(choices, review);
    hwr_writer writer = hwr_writer_one_line(&answer->output);
    hwr_write_open(&writer, NULL, '{');
    write_outcome(&writer, review, entry, false);
    write_alert(&writer, review, entry);
    write_thread(&writer, review, entry);
    hwr_write_bool(&writer, "isDump",
                   entry && (entry->report.findings.codes & HWR_BIT(HWR_CODE_RAW_DUMP)));
    hwr_view_write_checks(&writer, review, entry);
    if (entry && entry->report.rebuilt) {
        hwr_write_open(&writer, "report", '{');
        write_findings(&writer, review, entry);
        hwr_redaction redaction =
            hwr_redaction_new(&entry->report, entry->assessment, &choices->drops);
        answer->output.failed |= redaction.out_of_memory;
        if (!redaction.out_of_memory) {
            hwr_view_write_switches(&writer, &entry->report, &choices->drops, &redaction);
            write_output(&writer, entry, &redaction.kept);
            write_warning(&writer, redaction.kept.contents);
        }
        hwr_redaction_free(&redaction);
        hwr_write_close(&writer, '}');
    }
    hwr_write_close(&writer, '}');
    answer->exit_status = HWR_EXIT_OK;
}
