// Readers of a value that starts at `at`, which the phrases and the contexts share.
/*!include:re2c "leak_syntax.re" */

static hwr_leak_kind host(hwr_scan *scan) {
    return hwr_as_host(hwr_take(scan, "._-"));
}

// In a file's name or a link, where a dot ends it.
static hwr_leak_kind undotted_host(hwr_scan *scan) {
    return hwr_as_host(hwr_take(scan, "-"));
}

static hwr_leak_kind unusual_host(hwr_scan *scan) {
    return hwr_as_unusual_host(hwr_take(scan, "._-"));
}

static hwr_leak_kind container(hwr_scan *scan) {
    return hwr_as_container(hwr_take(scan, "._-"));
}

static hwr_leak_kind account(hwr_scan *scan) {
    return hwr_as_account(hwr_take(scan, "._-"));
}

// A group or a team is often named after a person too.
static hwr_leak_kind account_and_group(hwr_scan *scan) {
    hwr_leak_kind kind = account(scan);
    /*!re2c
    gap name | " (" name ")" | ""   { return kind; }
    */
}

static hwr_leak_kind unusual_account(hwr_scan *scan) {
    return HWR_IF(account(scan) && hwr_wording_at(scan) != HWR_COMMON, HWR_LEAK_ACCOUNT);
}

static hwr_leak_kind numbered_host(hwr_scan *scan) {
    hwr_take_hosts(scan);
    return HWR_IF(!hwr_count(scan, hwr_is_upper) && !hwr_has(scan, "."),
                  hwr_as_numbered_host(scan));
}

static bool is_in_a_port(char c) {
    return hwr_is_digit(c) || c == ':';
}

// The same letter gives a port, or Docker's pair of them.
static hwr_leak_kind password(hwr_scan *scan) {
    hwr_take_password(scan);
    bool is_port = hwr_is_all(scan, is_in_a_port) && (hwr_length(scan) <= 5 || hwr_has(scan, ":"));
    return HWR_IF(!is_port, hwr_as_secret(scan));
}

static hwr_leak_kind bus_id(hwr_scan *scan) {
    hwr_take(scan, ":.-_@");
    scan->at -= hwr_ends_with(scan, ":");
    return HWR_IF(hwr_count(scan, hwr_is_digit) >= 2, HWR_LEAK_BUS_ID);
}
