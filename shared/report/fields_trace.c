// The `trace` group of hwreport.v1. Sizes are exponents, so that no exact one can be written.
#include "report/table.h"
#include "trace_terms.h"

// clang-format off
#define NAME(constant, name, spelling) name,
hwr_names hwr_collective_names = {HWR_COLLECTIVES(NAME) NULL};
hwr_names hwr_algorithm_names = {HWR_ALGORITHMS(NAME) NULL};
hwr_names hwr_protocol_names = {HWR_PROTOCOLS(NAME) NULL};
hwr_names hwr_completion_error_names = {
    "local_length", "local_queue_pair", "local_context", "local_protection", "flushed",
    "window_bind", "bad_response", "local_access", "remote_invalid_request", "remote_access",
    "remote_operation", "retries_exceeded", "receiver_not_ready", "local_domain",
    "remote_invalid_read", "remote_abort", "invalid_context", "invalid_context_state", "fatal",
    "response_timeout", "general", "other", NULL};

#define RANK(key, words, ...) FIELD(key, TRACE, words, WHOLE(0, HWR_MAX_RANKS - 1), __VA_ARGS__)
#define COUNT(key, words, ...) FIELD(key, TRACE, words, SIGNIFICANT(0, 9.99e9, 3), __VA_ARGS__)
#define EXPONENT WHOLE(0, 63)
#define MICROSECONDS SIGNIFICANT(0.01, 9.99e9, 3)
#define ROWS(most, table) LIST(1, most, ITEM(TRACE, OBJECT(table), .one_line = true))

#define RECORD hwr_traced_collective
static const hwr_field collective[] = {
    FIELD("collective", TRACE, "The kind of collective.", ENUM(hwr_collective_names), ALWAYS,
          INTO(collective)),
    FIELD("ranks", TRACE, "How many ranks its communicator has.", WHOLE(1, HWR_MAX_RANKS),
          INTO(ranks)),
    FIELD("size_log2", TRACE, "Its size in bytes is nearest to 2 to this power.", EXPONENT,
          INTO(size_log2)),
    FIELD("algorithm", TRACE, "The algorithm that NCCL chose.", ENUM(hwr_algorithm_names),
          INTO(algorithm)),
    FIELD("protocol", TRACE, "The protocol that NCCL chose.", ENUM(hwr_protocol_names),
          INTO(protocol)),
    COUNT("count", "How many there were.", ALWAYS, INTO(count)),
    FIELD("time_us", TRACE, "The mean time, scaled to the rounded size to hide the exact one.",
          MICROSECONDS, INTO(time_us)),
    FIELD("bus_gb_per_s", TRACE, "Bus bandwidth, in units of 10^9 bytes a second.",
          SIGNIFICANT(0.0001, 999900, 4), INTO(bus_gb_per_s)),
    END,
};

#undef RECORD
#define RECORD hwr_traced_pair
static const hwr_field link[] = {
    RANK("rank", "The rank that sent.", ALWAYS, INTO(rank)),
    RANK("peer", "The rank that it sent to.", ALWAYS, INTO(peer)),
    FIELD("sent_log2", TRACE, "The bytes sent are nearest to 2 to this power.", EXPONENT,
          INTO(sent_log2)),
    FIELD("latency_us", TRACE, "The mean time from posting a send to its completion.",
          MICROSECONDS, ALWAYS, INTO(latency_us)),
    FIELD("stands_out", TRACE, "True if its sends take much longer than like sends on other links.",
          BOOLEAN, INTO(stands_out)),
    END,
};

static const hwr_field failure[] = {
    FIELD("error", TRACE, "The completion's status.", ENUM(hwr_completion_error_names), ALWAYS,
          INTO(error)),
    RANK("rank", "The rank that saw it.", INTO(rank)),
    RANK("peer", "The rank at the other end.", INTO(peer)),
    FIELD("collective", TRACE, "The collective that it was part of.", ENUM(hwr_collective_names),
          INTO(collective)),
    END,
};

static const hwr_field unfinished[] = {
    RANK("rank", "The rank that was in it.", INTO(rank)),
    FIELD("collective", TRACE, "The kind of collective.", ENUM(hwr_collective_names), ALWAYS,
          INTO(collective)),
    RANK("peer", "A rank that it was waiting for.", INTO(peer)),
    FIELD("idle_s", TRACE, "How long it had made no progress.", SIGNIFICANT(0.001, 9.9e6, 2),
          INTO(idle_s)),
    END,
};

#undef RECORD
#define RECORD hwr_traced_job
static const hwr_field verbs[] = {
    COUNT("sends", "Send requests that were posted.", ALWAYS),
    COUNT("receives", "Receive requests that were posted.", ALWAYS),
    COUNT("completions", "Completions that were polled.", ALWAYS),
    COUNT("errors", "Posts and completions that failed.", ALWAYS, INTO(verbs_errors)),
    COUNT("unattributed", "Posts and completions that belong to no known collective.", ALWAYS),
    END,
};

static const hwr_field by_rank[] = {
    FIELD("ranks_per_cell", TRACE, "How many neighbouring ranks share a row or a column.",
          WHOLE(1, HWR_MAX_RANKS), ALWAYS, INTO(ranks_per_cell)),
    FIELD("sent_log2", TRACE,
          "The bytes that each row sent to each column over the network are nearest to 2 to this "
          "power. 0 means that none were seen.",
          LIST(1, HWR_SUMMARY_SIDE, ITEM(TRACE, LIST(1, HWR_SUMMARY_SIDE, ITEM(TRACE, EXPONENT)))),
          ALWAYS, INTO(sent_log2)),
    END,
};

const hwr_field hwr_trace_fields[] = {
    FIELD("processes", TRACE, "How many processes left a trace.", WHOLE(1, HWR_MAX_RANKS), ALWAYS,
          INTO(processes)),
    FIELD("ranks", TRACE, "How many ranks the job has, if the trace says.", WHOLE(1, HWR_MAX_RANKS),
          INTO(ranks)),
    FIELD("complete", TRACE, "False if a file was cut short, or its process did not exit normally.",
          BOOLEAN, ALWAYS, INTO(is_complete)),
    COUNT("dropped_events", "Events that the recorder had no room for.", ALWAYS, INTO(dropped_events)),
    RANK("slowest_rank", "The rank that the others waited for, if one stands out.", INTO(slowest_rank)),
    RANK("absent_rank", "The one rank that never entered a collective that hangs.", INTO(absent_rank)),
    FIELD("verbs", TRACE, "InfiniBand and RoCE traffic. It is absent if none was seen.",
          OBJECT(verbs), .one_line = true, INTO(has_verbs)),
    FIELD("collectives", TRACE, "The kinds and sizes of collective that took the most time.",
          ROWS(HWR_SUMMARY_COLLECTIVES, collective), INTO_LIST(collectives, collective_count)),
    FIELD("slowest_links", TRACE, "The links that stand out, and then those whose sends took longest.",
          ROWS(HWR_SUMMARY_LINKS, link), INTO_LIST(slowest_links.items, slowest_links.count)),
    FIELD("failures", TRACE, "The first completions that failed.",
          ROWS(HWR_SUMMARY_FAILURES, failure), INTO_LIST(failures.items, failures.count)),
    FIELD("unfinished", TRACE, "Collectives that were under way when the trace ended.",
          ROWS(HWR_SUMMARY_UNFINISHED, unfinished), INTO_LIST(unfinished.items, unfinished.count)),
    FIELD("by_rank", TRACE, "Who sent how much to whom.", OBJECT(by_rank)),
    END,
};
// clang-format on
