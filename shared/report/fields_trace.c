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

#define RANK WHOLE(0, HWR_MAX_RANKS - 1)
#define COUNT(key, words, ...) FIELD(key, TRACE, words, SIGNIFICANT(0, 9.99e9, 3), __VA_ARGS__)
#define EXPONENT WHOLE(0, 63)
#define MICROSECONDS SIGNIFICANT(0.01, 9.99e9, 3)
#define ROWS(most, table) LIST(1, most, ITEM(TRACE, OBJECT(table), .one_line = true))

static const hwr_field collective[] = {
    FIELD("collective", TRACE, "The kind of collective.", ENUM(hwr_collective_names), ALWAYS),
    FIELD("ranks", TRACE, "How many ranks its communicator has.", WHOLE(1, HWR_MAX_RANKS)),
    FIELD("size_log2", TRACE, "Its size in bytes is nearest to 2 to this power.", EXPONENT),
    FIELD("algorithm", TRACE, "The algorithm that NCCL chose.", ENUM(hwr_algorithm_names)),
    FIELD("protocol", TRACE, "The protocol that NCCL chose.", ENUM(hwr_protocol_names)),
    COUNT("count", "How many there were.", ALWAYS),
    FIELD("time_us", TRACE, "The mean time, scaled to the rounded size to hide the exact one.",
          MICROSECONDS),
    FIELD("bus_gb_per_s", TRACE, "Bus bandwidth, in units of 10^9 bytes a second.",
          SIGNIFICANT(0.0001, 999900, 4)),
    END,
};

static const hwr_field link[] = {
    FIELD("rank", TRACE, "The rank that sent.", RANK, ALWAYS),
    FIELD("peer", TRACE, "The rank that it sent to.", RANK, ALWAYS),
    FIELD("sent_log2", TRACE, "The bytes sent are nearest to 2 to this power.", EXPONENT),
    FIELD("latency_us", TRACE, "The mean time from posting a send to its completion.",
          MICROSECONDS, ALWAYS),
    FIELD("stands_out", TRACE, "True if its sends take much longer than like sends on other links.",
          BOOLEAN),
    END,
};

static const hwr_field failure[] = {
    FIELD("error", TRACE, "The completion's status.", ENUM(hwr_completion_error_names), ALWAYS),
    FIELD("rank", TRACE, "The rank that saw it.", RANK),
    FIELD("peer", TRACE, "The rank at the other end.", RANK),
    FIELD("collective", TRACE, "The collective that it was part of.", ENUM(hwr_collective_names)),
    END,
};

static const hwr_field unfinished[] = {
    FIELD("rank", TRACE, "The rank that was in it.", RANK),
    FIELD("collective", TRACE, "The kind of collective.", ENUM(hwr_collective_names), ALWAYS),
    FIELD("peer", TRACE, "A rank that it was waiting for.", RANK),
    FIELD("idle_s", TRACE, "How long it had made no progress.", SIGNIFICANT(0.001, 9.9e6, 2)),
    END,
};

#define RECORD hwr_contents
static const hwr_field verbs[] = {
    COUNT("sends", "Send requests that were posted.", ALWAYS),
    COUNT("receives", "Receive requests that were posted.", ALWAYS),
    COUNT("completions", "Completions that were polled.", ALWAYS),
    COUNT("errors", "Posts and completions that failed.", ALWAYS, INTO(trace.verbs_errors)),
    COUNT("unattributed", "Posts and completions that belong to no known collective.", ALWAYS),
    END,
};

static const hwr_field by_rank[] = {
    FIELD("ranks_per_cell", TRACE, "How many neighbouring ranks share a row or a column.",
          WHOLE(1, HWR_MAX_RANKS), ALWAYS, INTO(trace.ranks_per_cell)),
    FIELD("sent_log2", TRACE,
          "The bytes that each row sent to each column over the network are nearest to 2 to this "
          "power. 0 means that none were seen.",
          LIST(1, HWR_SUMMARY_SIDE, ITEM(TRACE, LIST(1, HWR_SUMMARY_SIDE, ITEM(TRACE, EXPONENT)))),
          ALWAYS, INTO(trace.sent_log2)),
    END,
};

const hwr_field hwr_trace_fields[] = {
    FIELD("processes", TRACE, "How many processes left a trace.", WHOLE(1, HWR_MAX_RANKS), ALWAYS,
          INTO(trace.processes)),
    FIELD("ranks", TRACE, "How many ranks the job has, if the trace says.", WHOLE(1, HWR_MAX_RANKS),
          INTO(trace.ranks)),
    FIELD("complete", TRACE, "False if a file was cut short, or its process did not exit normally.",
          BOOLEAN, ALWAYS),
    COUNT("dropped_events", "Events that the recorder had no room for.", ALWAYS),
    FIELD("slowest_rank", TRACE, "The rank that the others waited for, if one stands out.", RANK),
    FIELD("absent_rank", TRACE, "The one rank that never entered a collective that hangs.", RANK,
          INTO(trace.absent_rank)),
    FIELD("verbs", TRACE, "InfiniBand and RoCE traffic. It is absent if none was seen.",
          OBJECT(verbs), .one_line = true),
    FIELD("collectives", TRACE, "The kinds and sizes of collective that took the most time.",
          ROWS(HWR_SUMMARY_COLLECTIVES, collective)),
    FIELD("slowest_links", TRACE, "The links that stand out, and then those whose sends took longest.",
          ROWS(HWR_SUMMARY_LINKS, link)),
    FIELD("failures", TRACE, "The first completions that failed.",
          ROWS(HWR_SUMMARY_FAILURES, failure), INTO(trace.failures)),
    FIELD("unfinished", TRACE, "Collectives that were under way when the trace ended.",
          ROWS(HWR_SUMMARY_UNFINISHED, unfinished), INTO(trace.unfinished)),
    FIELD("by_rank", TRACE, "Who sent how much to whom.", OBJECT(by_rank)),
    END,
};
// clang-format on
