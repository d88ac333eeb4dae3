// Hosts and accounts that are known by what follows them.
/*!include:re2c "leak_syntax.re" */

// After `user@host`: bash's `:~$`, Red Hat's ` dir]$`, zsh's ` dir %`, Git Bash's ` MINGW64`.
static bool ends_a_login(hwr_scan *scan) {
    /*!re2c
    folder = [~/] | [a-z0-9._/-]* ([\]$#>] | " " [%$]);
    theme = [)\]] "-[" | " mingw" | ":" [0-9: ]* [~[] | "]"? "~" | "]:" | (" " name)+ "]" [$#];

    "]"? [$#] | "'s " | (gap | ":") folder | theme { return true; }
    " " [~$] " "? digit | ""                       { return false; }
    */
}

// Such an address is printed by everyone's copy of a program. A kernel says who built it, but
// NVIDIA's module is built on the machine itself.
static bool is_a_projects_address(const hwr_scan *user, const hwr_scan *host) {
    return hwr_is(user, "git getty noreply no-reply notifications support info bugs linux-bugs "
                        "cudatools packages dm-devel ftpmaster cdimage") ||
           hwr_has(user, ".git") || hwr_ends_with(user, "support -dev") ||
           hwr_prefix(user, "dl.") || hwr_prefix(host, "noreply.") ||
           hwr_has(host, "lists. vger. openssh.com .service .slice") ||
           (hwr_behind(user, 1) == '(' && hwr_line_has(user, "version build") &&
            ((!hwr_is_a_name(user) && !hwr_line_has(user, "nvrm")) ||
             hwr_has(user, "build bld kernel linux geeko oe-user")));
}

// A linker's symbol, or a name and its version.
static bool is_code(const hwr_scan *user, const hwr_scan *host) {
    bool is_one_of_many = hwr_ahead(host, 0) == '@' || hwr_behind(user, 1) == '@';
    return hwr_has(host, "_") || (is_one_of_many && !hwr_has(host, ".")) ||
           (hwr_first(host) == 'v' && hwr_count(host, hwr_is_letter) == 1);
}

// Code multiplies short names so, and a package has its branch there. A public key ends in a login,
// and its padding is no assignment.
static bool is_a_login_of_plain_words(const hwr_scan *user, const hwr_scan *host) {
    if (hwr_behind(user, 1) != ' ' || hwr_length(user) < 4 || hwr_length(host) < 4 ||
        !hwr_is_blank(hwr_ahead(host, 0)) ||
        hwr_is(host, "main master latest stable nightly next home")) {
        return false;
    }
    hwr_scan line = hwr_line_before(user);
    return !hwr_has(&line, "install") && (!hwr_has(&line, "=") || hwr_has_random_run(&line, 16));
}

// A theme may put anything after `user@host`, and a host is often named after its user.
static bool is_a_bare_prompt(const hwr_scan *user, const hwr_scan *host) {
    return hwr_starts_a_prompt(user) && hwr_ahead(host, 0) == ' ' && !hwr_has(host, ".") &&
           hwr_is_letter(hwr_first(host)) && hwr_wording_at(user) > HWR_COMMON &&
           hwr_wording_at(host) > HWR_COMMON;
}

// Someone may have crossed out the domain and left the name.
static hwr_leak_kind as_an_email(hwr_scan *scan, const hwr_scan *user, const hwr_scan *host) {
    hwr_scan site = hwr_first_part(*host, "-");
    if (hwr_is_placeholder(user) || hwr_is(host, "example.com")) {
        return HWR_LEAK_NONE;
    }
    if (hwr_is(&site, "xx xxx xxxx xxxxx")) {
        scan->at = user->at;
        return hwr_as_account(scan);
    }
    return HWR_LEAK_EMAIL;
}

static hwr_leak_kind before_at_sign(hwr_scan *scan) {
    hwr_scan user = *scan, host = *scan;
    host.at++;
    hwr_scan after = *hwr_take(&host, "._-");
    // A metric's threshold, or an image's digest.
    if ((hwr_prefix(&host, "0.") && hwr_length(&host) <= 4) || hwr_is(&host, "sha256")) {
        return HWR_LEAK_NONE;
    }
    bool is_a_tag =
        hwr_ahead(&host, 0) == ']' && (hwr_line_has(scan, "[proxy:") || hwr_is(&user, "mpiexec"));
    bool is_login = is_a_tag || ends_a_login(&after) || hwr_follows(scan, "ssh ") ||
                    hwr_is(&user, "root ubuntu azureuser ec2-user pdsh celery") ||
                    hwr_is(&host, "localhost") || is_a_bare_prompt(&user, &host);
    host.at -= host.at[-1] == '_'; // Markdown's italics
    if (!is_login && hwr_is_all(&host, hwr_is_letter)) {
        is_login = is_a_login_of_plain_words(&user, &host);
        if (!is_login) {
            return HWR_LEAK_NONE;
        }
    }
    if ((!is_login && is_code(&user, &host)) || is_a_projects_address(&user, &host) ||
        hwr_ahead(&host, 0) == '(') {
        scan->at = host.at;
        return HWR_HARMLESS;
    }
    int digits = hwr_count(&host, hwr_is_digit);
    if (hwr_is_digit(hwr_first(&host)) && digits >= 5 && hwr_count(&host, hwr_is_letter) < 2 &&
        hwr_length(&host) - digits == 3 && hwr_has(&host, ". t")) {
        return hwr_as_account(scan); // before an address, which is marked by itself, or a date
    }
    scan->at = host.at;
    hwr_scan domain = hwr_last_run(host, hwr_is_letter);
    if (!is_login && domain.start[-1] == '.' && hwr_length(&domain) >= 2 &&
        !hwr_is(&domain, "png jpg socket so py pkl conf")) {
        return as_an_email(scan, &user, &host);
    }
    scan->account = (hwr_span){user.start, user.at};
    scan->host = (hwr_span){host.start, host.at};
    bool is_named = hwr_is_a_name(&user) || hwr_as_sure_host(&host);
    return HWR_IF(is_named && (is_login || hwr_as_numbered_host(&host) ||
                               hwr_holds_a_sure_name(scan->account)),
                  HWR_LEAK_ACCOUNT);
}

// As scp, rsync and NFS write one. A list of paths has a slash before its colon.
static hwr_leak_kind before_a_path(hwr_scan *scan) {
    bool is_remote = hwr_line_has(scan, "scp rsync sshfs mount") || hwr_as_numbered_host(scan);
    return HWR_IF(is_remote && hwr_is_blank(hwr_behind(scan, 1)), hwr_as_host(scan));
}

// An option may come before a path too.
static hwr_leak_kind before_a_source(hwr_scan *scan) {
    return HWR_IF(hwr_behind(scan, 1) == ' ' && hwr_wording_at(scan) > HWR_COMMON,
                  hwr_as_host(scan));
}

// A column of `kubectl get pods -o wide`.
static hwr_leak_kind under_node(hwr_scan *scan) {
    return HWR_IF(hwr_line_has(scan, "running completed"), hwr_as_numbered_host(scan));
}

static hwr_leak_kind before_a_port(hwr_scan *scan) {
    bool is_file = hwr_has(scan, ".py .ps1 .c .h .go .rs .so .js") ||
                   (hwr_behind(scan, 1) == '/' && hwr_behind(scan, 2) != '/');
    bool is_a_device = hwr_starts_with(scan->at, scan->limit, ":00:"); // of ACPI
    return HWR_IF(!is_file && !is_a_device, hwr_as_numbered_host(scan));
}

// Open MPI's `[host:12345]` and PyTorch's `[host]:29500`, but no `[file.py:1234]` or `a[i]:1234`.
static hwr_leak_kind in_brackets(hwr_scan *scan) {
    if (hwr_behind(scan, 1) != '[' || hwr_is_alnum(hwr_behind(scan, 2))) {
        return before_a_port(scan);
    }
    bool is_a_vendors_id =
        hwr_length(scan) == 4 && hwr_count(scan, hwr_is_hex) == 4 && hwr_ahead(scan, 5) == ']';
    return HWR_IF(hwr_length(scan) > 2 && !is_a_vendors_id &&
                      !hwr_has(scan, ".py .cc .cpp .cu .go .rs _"),
                  hwr_as_host(scan));
}

// `CORP\mira`, but neither a piece of a path nor the "ERROR\nnext" of a quoted string.
static hwr_leak_kind in_a_windows_domain(hwr_scan *scan) {
    hwr_scan domain = hwr_first_part(*scan, "-"), user = {.start = domain.at + 1, .at = scan->at};
    bool is_escape = hwr_is_one_of(*user.start, "nrtux") && hwr_line_has(scan, "\" '");
    bool is_domain = hwr_length(&domain) >= 2 && hwr_is_upper(hwr_first(&domain)) &&
                     !hwr_count(&domain, hwr_is_lower) && !hwr_line_has(scan, ":\\");
    bool is_user =
        hwr_length(&user) >= 3 && hwr_is_lower(*user.start) && !hwr_has(&user, ".exe .dll .py");
    return HWR_IF(is_domain && is_user && !is_escape &&
                      !hwr_is_one_of(hwr_behind(scan, 1), "\\/%$") && hwr_is_a_name(&user),
                  HWR_LEAK_ACCOUNT);
}

// DeepSpeed lists each host's GPUs.
static hwr_leak_kind in_a_world(hwr_scan *scan) {
    return hwr_line_has(scan, "world") ? hwr_as_host(scan) : hwr_as_unusual_host(scan);
}

// clang-format off
static const struct {
    const char *words;
    hwr_reader *read;
} sequels[] = {
    {" slots=", hwr_as_host}, {"] - abort", hwr_as_host}, {"': [0, ", in_a_world},
    {": test cuda", hwr_as_host}, {": test nccl", hwr_as_host}, {": test fail", hwr_as_host},
    {" is member of ", hwr_as_account}, {" is not member of ", hwr_as_account},
    {" is not in the sudoers", hwr_as_account}, {" : tty=", hwr_as_account},
    {" kernel: ", hwr_as_unusual_host}, {" - linux ", hwr_as_unusual_host},
    {"' is already a member", hwr_as_account},
    {" adm dialout ", hwr_as_account}, {" adm cdrom ", hwr_as_account},
    {" cdrom floppy ", hwr_as_account}, {"(uid=", hwr_as_account}, {"㉿", hwr_as_account},
};
// clang-format on

static hwr_leak_kind by_sequel(hwr_scan *scan, const char *rest) {
    for (size_t i = 0; scan->limit - rest > 1 && i < HWR_COUNT_OF(sequels); i++) {
        if (rest[1] == sequels[i].words[1] &&
            hwr_starts_with_word(rest, scan->limit, sequels[i].words)) {
            return sequels[i].read(scan);
        }
    }
    return HWR_LEAK_NONE;
}

// A table's row and a pipeline have a bar after their first word too.
static bool is_a_line_of_a_log(hwr_scan name) {
    hwr_scan *scan = &name;
    bool is_a_replica = hwr_ends_with(scan, "-1 _1") && hwr_ahead(scan, 1) == ' ';
    /*!re2c
    level = "info" | "warn" | "error" | "debug" | "traceback" | "time=" | [iwe] digit{4};

    gap "| " [^\x00\n|]* "|"                                        { return false; }
    gap "| " ("[" | "20" digit{2} [/-] | level | "  " gap? [a-z^~]) { return true; }
    ""                                                              { return is_a_replica; }
    */
}

// Compose starts each line with its container's name.
static hwr_leak_kind before_a_log(hwr_scan *scan) {
    return HWR_IF(hwr_starts_line(scan) && !hwr_has(scan, ".") && is_a_line_of_a_log(*scan),
                  hwr_as_container(scan));
}

// A list of paths may have a home in it too, and PS1 a stand-in for the host.
static hwr_leak_kind before_a_home(hwr_scan *scan) {
    return HWR_IF(!hwr_is_one_of(hwr_behind(scan, 1), "=$/\\"), hwr_as_host(scan));
}

// Red Hat's prompt ends in the working folder, which may be a home.
static hwr_leak_kind in_a_prompt(hwr_scan *scan) {
    return HWR_IF(hwr_behind(scan, 1) == ' ' && hwr_wording_at(scan) == HWR_PERSONAL,
                  hwr_as_account(scan));
}

// A formula ends in a dollar sign too.
static hwr_leak_kind if_unusual(hwr_scan *scan) {
    bool is_alone = !hwr_is_one_of(hwr_behind(scan, 1), "/\\") && !hwr_line_has(scan, "$");
    return HWR_IF(is_alone, hwr_as_unusual_account(scan));
}

hwr_leak_kind hwr_read_name(hwr_scan *scan) {
    if (hwr_is_within_a_name(scan)) {
        return HWR_LEAK_NONE;
    }
    bool is_spaced = hwr_behind(scan, 1) == ' ';
    const char *end;
    /*!re2c
    nccl = ":" number ":" number " " ("nccl" | "[" "-"? number "]") | "<" digit{5} ">";
    mpi = ":" digit{5,} "] " | ":" "mpi_"? "rank" "_"? digit;
    ucx = ":" number " "* ":" digit (":" digit{3} | "]  ");
    source = ":" letter ":" [/\\];  // MIOpen's, on Windows
    port = ":" digit{4};
    tag = ":" number [:\]] | ": [" | "][[" | ("] " | "[") "20" digit{2} "-";
    share = gap number "." digit;
    ps = gap number (share | gap number) share gap number gap number gap;
    crossed_out = "@" ("**" | [<\[] letter | "\xE2\x96\x88");
    top = "+"? gap "20   0 ";
    squeue = gap ("r" | "pd" | "cg" | "running" | "pending") gap [0-9-]+ ":" digit;
    qstat = gap number ":" number ":" number " " [rqceh] " ";
    tmux = ["] " " digit{2} ":" digit{2} " " digit{2} "-" letter{3} "-";
    prompt = ":~" ("/" [a-z0-9._/-]*)? [$#] [^0-9];
    session = gap ("pts/" | " tty" digit);
    fuser = gap number " f.";
    gpustat = "(" number "m)";
    kubectl = "  " gap? ("not"? "ready" ("," | "  ") | number "/" number "  " gap? letter);
    gpustat_title = "  " gap? letter+ " " letter+ gap number " " number ":" digit;

    name ("+" name)? / "@" alnum                        { return before_at_sign(scan); }
    name " @ " name / " in " [~/]                       { return HWR_LEAK_ACCOUNT; }
    name / (nccl | mpi | ucx)                           { return hwr_as_sure_host(scan); }
    name / (kubectl | tmux | "/unix:")                  { return hwr_as_host(scan); }
    name / prompt                                       { return before_a_home(scan); }
    name / gap "| "                                     { return before_a_log(scan); }
    name / "]" [$#]                                     { return in_a_prompt(scan); }
    name / "   " gap? "<none>"                          { return under_node(scan); }
    name / source                                       { return before_a_source(scan); }
    name / gpustat_title                { return HWR_IF(!is_spaced, hwr_as_host(scan)); }
    name "\\" name / [^a-z0-9._\\-]                     { return in_a_windows_domain(scan); }
    name / (port [0-9: ]* "]" | ("]" | ":" digit) port) { return in_brackets(scan); }
    name / (port | tag)                                 { return before_a_port(scan); }
    name / ":/" [a-z_.]                                 { return before_a_path(scan); }
    name / (ps | session | fuser)                       { return hwr_as_account(scan); }
    name / (squeue | qstat | top)       { return HWR_IF(is_spaced, hwr_as_account(scan)); }
    name / crossed_out                                  { return hwr_as_unusual_account(scan); }
    name / ("$ " | " in ~" | gpustat)                   { return if_unusual(scan); }
    name @end (" pid " number)?                         {
        const char *rest = scan->at;
        scan->at = end;
        return by_sequel(scan, rest);
    }
    ""                                                  { return HWR_LEAK_NONE; }
    */
}
