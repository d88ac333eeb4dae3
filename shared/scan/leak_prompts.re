// Shells' prompts that are not the usual `user@host`.
/*!include:re2c "leak_syntax.re" */

// For a place where a program's or a folder's name could stand as well.
static hwr_leak_kind unusual_host(hwr_scan *scan) {
    return hwr_count(scan, hwr_is_digit)
               ? hwr_as_numbered_host(scan)
               : HWR_IF(hwr_wording_at(scan) > HWR_COMMON, hwr_as_host(scan));
}

// Its own prompt is the host alone, where bash has its version.
static hwr_leak_kind in_zsh(hwr_scan *scan) {
    return HWR_IF(hwr_behind(scan, 1) != '/' && !hwr_prefix(scan, "bash- sh-"), hwr_as_host(scan));
}

// A metric may end in a percent sign too.
static hwr_leak_kind before_a_command(hwr_scan *scan) {
    bool is_a_command =
        hwr_prefix_among(scan->at + strlen("% "), scan->limit,
                         "ls cd pwd cat git pip sudo make docker python nvidia rocm ./");
    return HWR_IF(is_a_command, unusual_host(scan));
}

// macOS's `host:folder user$`.
static hwr_leak_kind host_to_user(hwr_scan *scan, const char *user_start) {
    hwr_scan host = hwr_first_part(*scan, "._-"), user = {.start = user_start, .at = scan->at};
    scan->host = (hwr_span){host.start, host.at};
    scan->account = (hwr_span){user.start, user.at};
    return HWR_IF(hwr_is_a_name(&host) || hwr_is_a_name(&user), HWR_LEAK_ACCOUNT);
}

hwr_leak_kind hwr_read_prompt(hwr_scan *scan) {
    if (!hwr_starts_a_prompt(scan)) {
        return HWR_LEAK_NONE;
    }
    const char *user;
    /*!re2c
    folder = [a-z0-9._~/-]+;
    path = [~/] folder?;
    arrow = "\xE2\x9D\xAF" | "\xE2\x9E\x9C";
    home = (":" " "? | " ")? "~" folder? " "? "]"? [$#%>];
    globe = "\xF0\x9F\x8C\x90";

    name / (" at " | " in " globe " ") name " in ~" { return hwr_as_account(scan); }
    name ":" folder " " @user name / "$"            { return host_to_user(scan, user); }
    name / (home | [: ] path " "? [$#%{])           { return unusual_host(scan); }
    name / (" " folder "]" [$#] | " [" number "]%") { return unusual_host(scan); }
    alnum+ ("-" alnum+)+ / [#%] " " letter          { return in_zsh(scan); }
    name / "]" [$#] " "                             { return hwr_as_unusual_account(scan); }
    letter name / "% "                              { return before_a_command(scan); }
    name / " " arrow                                { return hwr_as_unusual_account(scan); }
    ""                                              { return HWR_LEAK_NONE; }
    */
}
