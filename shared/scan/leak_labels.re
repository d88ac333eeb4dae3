// Values that their label gives away: `Serial Number : 032...`, `"api_key": "..."`, `--token ...`.
// Each reader begins with `start` at the label and `at` at the value.
#include "scan/labelled_secrets.h"
/*!include:re2c "leak_syntax.re" */

#define MAX_WORD 16

bool hwr_stands_alone(hwr_scan value) {
    hwr_scan *scan = &value;
    /*!re2c
    " " alnum               { return hwr_behind(scan, 1) == '='; }
    [(\[] [^0-9]            { return false; }
    [!?] | ", " letter+ [ !?] { return false; }
    " " letter+ ": " | ""   { return true; }
    */
}

static hwr_leak_kind identifier(hwr_scan *scan, hwr_leak_kind kind, int least_digits) {
    if (hwr_starts_with(scan->at, scan->limit, "0000:00:")) { // a USB controller's place on the bus
        hwr_take(scan, ":.");
        return HWR_IF(kind == HWR_LEAK_SERIAL, HWR_HARMLESS);
    }
    hwr_take(scan, ":.-");
    bool is_odd =
        hwr_length(scan) < 6 || (hwr_length(scan) < 12 && hwr_has(scan, ": .")); // UID:GID
    return HWR_IF((!is_odd || kind == HWR_LEAK_BUS_ID) &&
                      hwr_has(scan, "1 2 3 4 5 6 7 8 9 a b c d e f") &&
                      hwr_count(scan, hwr_is_digit) >= least_digits && !hwr_is_placeholder(scan),
                  kind);
}

// PCI_BUS_ID is also a value, which a command follows.
static hwr_leak_kind bus_id(hwr_scan *scan) {
    bool may_be_one =
        hwr_is_hex(hwr_ahead(scan, 0)) || hwr_starts_with_word(scan->at, scan->limit, "pci");
    return HWR_IF(may_be_one, identifier(scan, HWR_LEAK_BUS_ID, 1));
}

// A bus has a width too, which is never in hex.
static hwr_leak_kind bus(hwr_scan *scan) {
    return hwr_starts_with(scan->at, scan->limit, "0x") ? identifier(scan, HWR_LEAK_BUS_ID, 2)
                                                        : HWR_LEAK_NONE;
}

// A call, a program's `name[pid]:` and a crash's `ip:` are none.
static hwr_leak_kind numbered_hosts(hwr_scan *scan) {
    bool is_other = hwr_ahead(hwr_take_hosts(scan), 0) == '(' || hwr_follows(scan, " ip:") ||
                    hwr_starts_with(scan->at - 1, scan->limit, "]:");
    return is_other ? HWR_LEAK_NONE : hwr_as_numbered_host(scan);
}

// Code assigns to these labels too, and then the value is another variable, a type or a pattern.
static bool is_given_a_name(hwr_scan *scan) {
    bool is_quoted = hwr_is_one_of(hwr_take(scan, "._-")->start[-1], "\"'");
    bool is_variable = hwr_follows(scan, " = ") &&
                       (hwr_wording_at(scan) == HWR_COMMON || hwr_length(scan) < 5 ||
                        hwr_has(scan, "_ .") || hwr_starts_with(scan->at, scan->limit, "::"));
    bool is_code = is_variable || scan->start[-1] == '`' ||
                   (hwr_is_one_of(scan->start[-1], ":\n") && hwr_wording_at(scan) <= HWR_COMMON) ||
                   hwr_is_one_of(hwr_ahead(scan, 0), "\"'") ||
                   hwr_has(scan, "_host _name _addr _user _id host_ user_ _args. _error");
    return scan->link == HWR_ASSIGNED && (is_quoted || !is_code) && hwr_stands_alone(*scan) &&
           !hwr_is_an_attribute(scan) &&
           !hwr_prefix(scan, "x86_64 aarch64 arm64 powerpc linux windows");
}

static hwr_leak_kind host(hwr_scan *scan) {
    if (numbered_hosts(scan)) {
        return HWR_LEAK_HOST;
    }
    scan->at = scan->start;
    return is_given_a_name(scan) && !hwr_starts_with(scan->at, scan->limit, "://")
               ? hwr_as_host(scan)
               : HWR_LEAK_NONE;
}

// A graph has nodes too.
static hwr_leak_kind node(hwr_scan *scan) {
    if (numbered_hosts(scan)) {
        return HWR_LEAK_HOST;
    }
    scan->at = scan->start;
    return is_given_a_name(scan) && scan->at[-1] != '-' ? hwr_as_unusual_host(scan) : HWR_LEAK_NONE;
}

static hwr_leak_kind account(hwr_scan *scan) {
    bool is_name = is_given_a_name(scan);
    if (hwr_ahead(scan, 0) == '\\' && hwr_is_upper(scan->at[-1])) { // Windows' DOMAIN\name
        scan->at = scan->start;
        hwr_take(scan, "._-\\");
    }
    return is_name ? hwr_as_account(scan) : HWR_LEAK_NONE;
}

static hwr_leak_kind person(hwr_scan *scan) {
    return HWR_IF(scan->link == HWR_ASSIGNED, hwr_as_account(hwr_take(scan, "._- '")));
}

// The head of a script says who wrote it. A package's or a model's author is public.
static hwr_leak_kind credited(hwr_scan *scan) {
    bool is_public = hwr_to_lower(*scan->start) == 'a' && hwr_behind(scan, 1) != '@';
    return !is_public && is_given_a_name(scan) && !hwr_has(scan, "_") ? hwr_as_unusual_account(scan)
                                                                      : HWR_LEAK_NONE;
}

static hwr_leak_kind container(hwr_scan *scan) {
    return HWR_IF(is_given_a_name(scan), hwr_as_container(scan));
}

// People name their jobs after themselves.
static hwr_leak_kind own_name(hwr_scan *scan) {
    return HWR_IF(is_given_a_name(scan) && hwr_wording_at(scan) == HWR_PERSONAL, HWR_LEAK_ACCOUNT);
}

static hwr_leak_kind url(hwr_scan *scan) {
    /*!re2c
    (letter+ "://")? / name ":" number [^a-z0-9@]   { return hwr_as_host(hwr_take(scan, ".-")); }
    ""                                              { return numbered_hosts(scan); }
    */
}

// A label is the last word of a name or its last two, so `token` stands for HF_TOKEN and `apikey`
// for "API key". Without a reader, its value is an id of that kind with that many digits.
typedef struct {
    const char *words;
    hwr_reader *read;
    hwr_leak_kind kind;
    int least_digits;
} label;

static const label labels[] = {
    {"privatekey keydata basic authorization credential credentials login "
     "relogin cookie sig signature",
     hwr_after_token},
    {"token auth", hwr_after_bare_token},
    {"secret", hwr_after_secret},
    {"bearer", hwr_after_bearer},
    {"apikey apitoken accesskey secretkey authkey authtoken clientsecret", hwr_after_api_key},
    {"key session sessionid", hwr_after_key},
    {"password passwort passwd passphrase pgpassword sshpass requirepass 密码", hwr_after_password},
    {"pass pw pwd psk", hwr_after_short_password},
    {"serial iserial serialnumber serialno serialnum servicetag assettag", NULL, HWR_LEAK_SERIAL,
     2},
    {"sn uniqueid internalid pdi ppid ppin", NULL, HWR_LEAK_SERIAL, 4},
    {"productid", NULL, HWR_LEAK_SERIAL, 12}, // a USB or PCI product's is short, and everyone's
    {"busid bdf bdfid locationid pciaddress pcieaddress", bus_id},
    {"bus", bus},
    {"guid gid wwid wwn", NULL, HWR_LEAK_GUID, 4},
    {"uuid luid machineid hostid hosthash bootid invocationid instanceid containerid", NULL,
     HWR_LEAK_UUID, 4},
    {"boot", NULL, HWR_LEAK_UUID, 11},
    {"mac hwaddr macaddress", NULL, HWR_LEAK_MAC_ADDRESS, 3},
    {"host hostname runnername nodename computername machinename nodelist userdomain masteraddr "
     "nodeaddr rigid 主机名",
     host},
    {"node computer podname", node},
    {"nodes hosts server machine peer exclude sid ip vm address", numbered_hosts},
    {"registeredowner yourname fullname", person},
    {"author scorer entity", credited},
    {"job jobname runname experimentname clustername namespace", own_name},
    {"containername", container},
    {"user username userid groupid logname owner account configuredby submittedby 用户名 用户",
     account},
    {"proxy endpoint url", url},
};

// The start of the word that ends at `end`. A hump starts one, as in accessToken.
static const char *start_of_word(const hwr_scan *scan, const char *end) {
    const char *at = end;
    while (at > scan->text && end - at < MAX_WORD && hwr_is_letter(at[-1]) &&
           !(at < end && hwr_is_upper(*at) && hwr_is_lower(at[-1]))) {
        at--;
    }
    return at;
}

static const label *find_label(const char *start, const char *end) {
    static hwr_index index;
    if (!index.count) {
        for (size_t i = 0; i < HWR_COUNT_OF(labels); i++) {
            hwr_index_add_words(&index, labels[i].words, i);
        }
    }
    for (const uint16_t *row = hwr_index_find(&index, start, end); *row; row++) {
        if (hwr_equals_any(start, end, labels[*row - 1].words)) {
            return &labels[*row - 1];
        }
    }
    return NULL;
}

// Most words are followed by another, which is no value.
static bool is_like_a_value(const hwr_scan *scan, bool is_an_option) {
    hwr_scan name = *scan, secret = *scan;
    bool is_numbered = hwr_length(hwr_take(&name, "._-[:")) >= 4 && hwr_count(&name, hwr_is_digit);
    return (hwr_is_alnum(hwr_first(&name)) && (is_numbered || is_an_option)) ||
           hwr_is_like_a_password(hwr_take_whole_password(&secret));
}

// A word processor turns two hyphens into a dash.
static bool is_after_dashes(const hwr_scan *scan, const char *start) {
    hwr_scan word = {.text = scan->text, .start = start};
    return hwr_follows(&word, "--") || hwr_follows(&word, " -") || hwr_follows(&word, " —");
}

static const label *read_english_label(hwr_scan *scan) {
    const char *end = hwr_take(scan, "")->at;
    scan->link = end > scan->start && hwr_is_letter(end[-1]) ? hwr_read_link(scan) : HWR_UNLINKED;
    if (!scan->link) {
        return NULL;
    }
    const char *last = start_of_word(scan, end);
    const char *gap = last - (last > scan->text && hwr_is_one_of(last[-1], " _-/"));
    const char *before = start_of_word(scan, gap);
    const label *found = NULL;
    if (before < gap) {
        char both[2 * MAX_WORD];
        memcpy(both, before, (size_t)(gap - before));
        memcpy(both + (gap - before), last, (size_t)(end - last));
        found = find_label(both, both + (gap - before) + (end - last));
    }
    found = found ? found : find_label(last, end);
    if (!found) {
        return NULL;
    }
    // What follows `pip install --user` or `fleet --nodelist` is not that option's value.
    bool is_option =
        (is_after_dashes(scan, scan->start) || (*gap != ' ' && is_after_dashes(scan, before))) &&
        !hwr_equals_any(last, end, "user nodelist");
    if (scan->link == HWR_SPACED && !is_like_a_value(scan, is_option)) {
        return NULL;
    }
    scan->link = is_option ? HWR_ASSIGNED : scan->link;
    return found;
}

// No space shows where its words end.
static const label *read_chinese_label(hwr_scan *scan) {
    const char *end = scan->at +=
        hwr_prefix_among(scan->at, scan->limit, "密码 用户名 用户 主机名");
    scan->link = end > scan->start ? hwr_read_link(scan) : HWR_UNLINKED;
    return scan->link ? find_label(scan->start, end) : NULL;
}

hwr_leak_kind hwr_read_label(hwr_scan *scan) {
    const label *found = *scan->at & 0x80 ? read_chinese_label(scan) : read_english_label(scan);
    if (!found) {
        return HWR_LEAK_NONE;
    }
    return found->read ? found->read(scan) : identifier(scan, found->kind, found->least_digits);
}
