// One issue, in the shapes that `gh`, the REST API and an Actions event give it.
#pragma once

#include "intake/issues.h"

bool hwr_json_is_report(const cJSON *value);
bool hwr_json_is_issue(const cJSON *value);

// Or a comment on one. The REST API lists them among the issues.
bool hwr_json_is_pull_request(const cJSON *value);

// Its query decides where the posts lie, so a reader could miss one that changes a status.
bool hwr_json_is_from_graphql(const cJSON *value);

// `issue` borrows from `value`. Returns its parts, which the caller frees; NULL without memory.
hwr_part *hwr_github_read_issue(const cJSON *value, size_t number, hwr_issue *issue);
