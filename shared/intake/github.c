#include "intake/github.h"

#include "report/field.h"

#include <stdlib.h>
#include <string.h>

// `gh issue list` asks for this many of an issue's comments, and does not say if there are more.
#define LISTED_COMMENTS 100

bool hwr_json_is_report(const cJSON *value) {
    return hwr_json_member(value, "schema") || hwr_json_member(value, "self_reported");
}

bool hwr_json_is_from_graphql(const cJSON *value) {
    return cJSON_IsObject(hwr_json_member(value, "data")) || hwr_json_member(value, "nodes") ||
           hwr_json_member(value, "timelineItems") ||
           cJSON_IsObject(hwr_json_member(value, "comments"));
}

bool hwr_json_is_issue(const cJSON *value) {
    const cJSON *body = hwr_json_member(value, "body");
    return !hwr_json_is_report(value) && (cJSON_IsString(body) || cJSON_IsNull(body) ||
                                          cJSON_IsArray(hwr_json_member(value, "comments")) ||
                                          cJSON_IsObject(hwr_json_member(value, "issue")));
}

bool hwr_json_is_pull_request(const cJSON *value) {
    const char *url = hwr_json_string(value, "html_url");
    const char *last_slash = url ? strrchr(url, '/') : NULL;
    bool is_comment_on_one = last_slash && hwr_json_member(value, "issue_url") &&
                             last_slash - url >= (int)strlen("/pull") &&
                             strncmp(last_slash - strlen("/pull"), "/pull", strlen("/pull")) == 0;
    return is_comment_on_one || cJSON_IsObject(hwr_json_member(value, "pull_request"));
}

// `gh` says author, and the API says user.
static const cJSON *account_of(const cJSON *post) {
    const cJSON *author = hwr_json_member(post, "author");
    return author ? author : hwr_json_member(post, "user");
}

// `gh` calls a bot app/NAME. A deleted account is app/ alone, empty, null or ghost.
static const char *author_of(const cJSON *post) {
    const char *login = hwr_json_string(account_of(post), "login");
    return login && !hwr_term_find(HWR_VALUES("", "app/", "ghost"), login) ? login : NULL;
}

// Two deleted accounts may be two people. An export with no authors at all is like a plain text.
static bool share_author(const cJSON *post, const cJSON *other) {
    if (!account_of(post) && !account_of(other)) {
        return true;
    }
    const char *author = author_of(post), *others = author_of(other);
    return author && others && strcmp(author, others) == 0;
}

static hwr_part part_of(const cJSON *post, const char *key, hwr_origin origin) {
    const char *text = hwr_json_string(post, key);
    const char *posted_at = hwr_json_string(post, "createdAt");
    return (hwr_part){origin, text ? text : "", text ? strlen(text) : 0, author_of(post),
                      posted_at ? posted_at : hwr_json_string(post, "created_at")};
}

static hwr_part part_of_comment(const cJSON *comment, const cJSON *post, size_t issue,
                                size_t number) {
    hwr_part part = part_of(comment, "body", (hwr_origin){HWR_PART_COMMENT, issue, number});
    part.is_by_another = !share_author(comment, post);
    part.is_hidden = cJSON_IsTrue(hwr_json_member(comment, "isMinimized"));
    return part;
}

hwr_part *hwr_github_read_issue(const cJSON *value, size_t number, hwr_issue *issue) {
    const cJSON *wrapped = hwr_json_member(value, "issue");
    const cJSON *post = cJSON_IsObject(wrapped) ? wrapped : value;
    const cJSON *comments = hwr_json_member(post, "comments");
    const cJSON *event_comment = hwr_json_member(value, "comment");
    hwr_part *parts = calloc((size_t)cJSON_GetArraySize(comments) + 3, sizeof *parts);
    if (!parts) {
        return NULL;
    }
    size_t count = 0;
    parts[count++] = part_of(post, "title", (hwr_origin){HWR_PART_TITLE, number, 0});
    parts[count++] = part_of(post, "body", (hwr_origin){HWR_PART_BODY, number, 0});
    for (const cJSON *comment = comments ? comments->child : NULL; comment;
         comment = comment->next, count++) {
        parts[count] = part_of_comment(comment, post, number, count - 1);
    }
    if (event_comment) {
        parts[count] = part_of_comment(event_comment, post, number, count - 1);
        count++;
    }
    const char *url = hwr_json_string(post, "html_url");
    const char *issue_url = hwr_json_string(post, "issue_url");
    bool is_comment = issue_url || (url && strchr(url, '#'));
    *issue = (hwr_issue){url ? url : hwr_json_string(post, "url"),
                         parts,
                         count,
                         .api_url = is_comment ? issue_url : hwr_json_string(post, "url"),
                         .is_comment = is_comment,
                         .may_lack_comments = cJSON_GetArraySize(comments) == LISTED_COMMENTS};
    return parts;
}
