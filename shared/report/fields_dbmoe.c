// The field table of dbmoe.hardware-report.v1, in the order in which dbmoe writes it.
#include "report/table.h"

// clang-format off
#define RECORD hwr_contents
static const hwr_field environment[] = {
    FIELD("os_family", REQUIRED, "The kind of operating system, without its release.",
          ONE_OF("Linux", "Windows", "Darwin", "other"), ALWAYS, INTO(os_family)),
    FIELD("architecture", REQUIRED, "The processor's instruction set.",
          ONE_OF("x86_64", "amd64", "aarch64", "arm64", "x86", "i386", "i686", "armv7l", "ppc64le",
                 "riscv64", "other"), ALWAYS, INTO(architecture)),
    FIELD("torch_version", REQUIRED, "The version of PyTorch.", TOKEN(dbmoe_version), ALWAYS,
          DIFF(VERSIONS), INTO(torch_version)),
    FIELD("runtime_version", REMOVABLE, "The version of the GPU's runtime.", TOKEN(dbmoe_version),
          DIFF(NOWHERE), INTO(runtime_version)),
    END,
};

static const hwr_field hardware[] = {
    HARDWARE_BASICS,
    FIELD("available", HARDWARE, "Always false: the details could not be read.", ONLY_FALSE),
    FIELD("memory_kind", HARDWARE, "Whether the GPU has its own memory or shares the host's.",
          ONE_OF("shared", "dedicated", "unknown", "shared_or_unknown", "dedicated_or_unknown")),
    MEMORY_FIELD,
    END,
};

static const hwr_field report[] = {
    FIELD("schema", REQUIRED, "The format of this report.", ONE_OF("dbmoe.hardware-report.v1"),
          ALWAYS, DIFF(VERSIONS)),
    IDENTITY_FIELDS(ALWAYS),
    FIELD("dbmoe_version", REQUIRED, "The release of dbmoe.", TOKEN(dbmoe_release), ALWAYS,
          DIFF(VERSIONS), INTO(dbmoe_version)),
    SCOPE_FIELD(ALWAYS),
    HONESTY_FIELDS,
    REQUEST_FIELD(ALWAYS),
    FIELD("environment", REQUIRED, "The software around the test.", OBJECT(environment), ALWAYS),
    OPT_IN_FIELD,
    FIELD("result", REQUIRED, "How the test ended.", ONE_OF("passed", "failed"), ALWAYS,
          DIFF(OUTCOME), INTO_OUTCOME(result)),
    FIELD("stage", REQUIRED, "How far the run got.",
          ONE_OF("device_selection", "offline_preflight", "complete"), ALWAYS, DIFF(OUTCOME),
          INTO_OUTCOME(symptoms.stage)),
    FIELD("source_sha256", REQUIRED, "A hash of dbmoe's source, equal for everyone on that release.",
          TOKEN(dbmoe_sha256), ALWAYS, DIFF(VERSIONS)),
    SELECTION_FIELDS,
    FIELD("checks", REQUIRED, "The checks that passed. A pass needs all four.",
          SET(4, 4, ITEM(REQUIRED, ONE_OF("forward_backward", "adamw", "bounded_cpu_deltas",
                                          "safe_serialization"))),
          EXACTLY_IF(hwr_if_passed), DIFF(NOWHERE)),
    FRACTION_FIELD(6),
    ALLOCATOR_LIMIT_FIELD(3),
    CATEGORY_FIELD(REQUIRED),
    FIELD("hardware", HARDWARE, "What the device is.", OBJECT(hardware)),
    END,
};

const hwr_format hwr_format_dbmoe = {
    .schema = "dbmoe.hardware-report.v1",
    .root = FIELD(NULL, REQUIRED, "The hardware report of the dbmoe project.", OBJECT(report)),
};
// clang-format on
