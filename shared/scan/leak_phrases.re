// Values that are known by the words before them, in the logs and commands that print them.
/*!include:re2c "leak_values.re" */

#define KEY_BYTES 3
#define MAX_KEY_TITLE 24

static bool is_before_a_word(const hwr_scan *scan) {
    return hwr_ahead(scan, 0) == ' ' && hwr_is_letter(hwr_ahead(scan, 1));
}

static hwr_leak_kind unusual_hosts(hwr_scan *scan) {
    return hwr_as_unusual_host(hwr_take(scan, "-,"));
}

static hwr_leak_kind containers(hwr_scan *scan) {
    hwr_leak_kind kind = container(scan);
    /*!re2c
    (", " name)*    { return kind; }
    */
}

static hwr_leak_kind pod(hwr_scan *scan) {
    hwr_scan space = *scan;
    if (hwr_ahead(hwr_take(&space, "-"), 0) == '/' && hwr_is_letter(hwr_ahead(&space, 1))) {
        scan->at = space.at + 1;
    }
    return hwr_has(hwr_take(scan, "-"), "-") ? hwr_as_numbered_host(scan) : HWR_LEAK_NONE;
}

// `kubectl describe` starts so. rocminfo indents its names.
static hwr_leak_kind described(hwr_scan *scan) {
    bool is_first = hwr_is_upper(*scan->start) && hwr_starts_line(scan);
    /*!re2c
    gap / name "-" name line_end    { return HWR_IF(is_first, host(scan)); }
    ""                              { return HWR_LEAK_NONE; }
    */
}

static bool ends_its_line(hwr_scan value) {
    hwr_scan *scan = &value;
    /*!re2c
    line_end    { return true; }
    ""          { return false; }
    */
}

// A sentence may have any word here, and misspell it.
static hwr_leak_kind if_no_word(hwr_scan *scan, hwr_reader *read) {
    hwr_scan word = *scan;
    hwr_take(&word, "._-");
    bool is_joined = hwr_is_one_of(hwr_behind(scan, 1), "_-/");
    bool is_telling = !is_joined && hwr_is_lower(hwr_first(&word)) &&
                      (ends_its_line(word) || hwr_count(&word, hwr_is_digit) ||
                       hwr_wording_at(&word) == HWR_PERSONAL);
    return is_telling ? read(scan) : HWR_LEAK_NONE;
}

static hwr_leak_kind host_in_prose(hwr_scan *scan) {
    return if_no_word(scan, unusual_host);
}

static hwr_leak_kind account_in_prose(hwr_scan *scan) {
    return if_no_word(scan, unusual_account);
}

// sinfo may put a flag after a node's state.
static hwr_leak_kind after_state(hwr_scan *scan) {
    /*!re2c
    [*~@#]? gap { return numbered_host(scan); }
    ""          { return HWR_LEAK_NONE; }
    */
}

static bool pass_ssh_options(hwr_scan *scan) {
    /*!re2c
    (("-" [axytv]+ | "-" [iop] " " [^\x00- ]+) " "+)+   { return true; }
    ""                                                  { return false; }
    */
}

// In prose "ssh" has any word after it, so only a whole command gives away a name with no number.
static hwr_leak_kind after_ssh(hwr_scan *scan) {
    bool is_command = hwr_starts_line(scan) || hwr_follows(scan, "`") || hwr_follows(scan, "$ ") ||
                      hwr_follows(scan, "compute ");
    is_command |= pass_ssh_options(scan);
    hwr_scan name = *scan;
    if (is_command && hwr_is_alnum(hwr_ahead(scan, 0)) && host(&name) && !is_before_a_word(&name)) {
        return host(scan);
    }
    return numbered_host(scan);
}

static hwr_leak_kind password_in_prose(hwr_scan *scan) {
    return HWR_IF(hwr_is_like_a_password(hwr_take_password(scan)) || hwr_has_random_run(scan, 8),
                  HWR_LEAK_TOKEN);
}

static bool has_option_for_stdin(const hwr_scan *sudo) {
    for (hwr_scan word = {.limit = sudo->at, .at = sudo->start}; word.at < sudo->at; word.at++) {
        hwr_take(&word, "-");
        if (hwr_first(&word) == '-' &&
            (memchr(word.start, 'S', (size_t)hwr_length(&word)) || hwr_is(&word, "--stdin"))) {
            return true;
        }
    }
    return false;
}

static bool is_a_pipe_to_a_login(hwr_scan pipe) {
    hwr_scan *scan = &pipe;
    scan->start = scan->at;
    /*!re2c
    sudo = "|" " "* [a-z/]* "sudo" (" -" [a-z-]+ | " -" [pu] " " [^\x00- ]+)+;

    sudo                                                { return has_option_for_stdin(scan); }
    "|" [^\x00\n|;&]* ("password-stdin" | "chpasswd")   { return true; }
    ""                                                  { return false; }
    */
}

// Options and a format come first.
static void pass_to_what_is_echoed(hwr_scan *scan) {
    /*!re2c
    ("-" [en]+ " " | ["']? "%s" "\\n"? ["']? " ")* ["']?    { return; }
    */
}

// For chpasswd it follows an account, which may be a variable.
static hwr_leak_kind echoed_password(hwr_scan *scan) {
    pass_to_what_is_echoed(scan);
    if (password(scan)) {
        return HWR_LEAK_TOKEN;
    }
    hwr_scan user = hwr_first_part(*scan, "${}_");
    bool is_a_variable = hwr_first(&user) == '$' && hwr_has(&user, "{") == hwr_has(&user, "}");
    if (!is_a_variable || hwr_ahead(&user, 0) != ':') {
        return HWR_LEAK_NONE;
    }
    scan->start = user.at + 1;
    return hwr_as_secret(scan);
}

// A backslash continues its line.
static bool ends_a_command(const hwr_scan *scan) {
    if (*scan->at == '\n') {
        return !hwr_ends_with(scan, "\\ \\\r");
    }
    return hwr_is_one_of(*scan->at, "|;") || hwr_starts_with(scan->at, scan->limit, "&&");
}

// The password may have a bar or a semicolon in it too.
static hwr_leak_kind piped_to_a_login(hwr_scan *scan) {
    hwr_leak_kind kind = echoed_password(scan);
    hwr_scan rest = *scan;
    for (rest.at = scan->start + 1; kind && rest.at < rest.limit; rest.at++) {
        if (is_a_pipe_to_a_login(rest)) {
            return kind;
        }
        if (rest.at >= scan->at && ends_a_command(&rest)) {
            break;
        }
    }
    return HWR_LEAK_NONE;
}

static hwr_leak_kind secret_in_link(hwr_scan *scan) {
    return HWR_IF(hwr_length(hwr_take(scan, "_-/")) >= 16 && hwr_count(scan, hwr_is_digit),
                  HWR_LEAK_TOKEN);
}

// As in `GPU/C1000` and `PCI/0-1B000`.
static hwr_leak_kind nccl_graph(hwr_scan *scan) {
    hwr_take(scan, "-");
    bool is_hex = hwr_count(scan, hwr_is_hex) + hwr_has(scan, "-") == hwr_length(scan);
    return HWR_IF(is_hex && hwr_length(scan) >= 3 && scan->at[-1] == '0', HWR_LEAK_BUS_ID);
}

// TensorBoard names a file after its time and its host.
static hwr_leak_kind after_a_time(hwr_scan *scan) {
    /*!re2c
    number "."  { return undotted_host(scan); }
    ""          { return HWR_LEAK_NONE; }
    */
}

// It is marked from its first line.
static hwr_leak_kind private_key(hwr_scan *scan) {
    hwr_scan rest = *scan;
    rest.limit = rest.limit - rest.at > MAX_KEY_TITLE ? rest.at + MAX_KEY_TITLE : rest.limit;
    scan->at = hwr_take(&rest, " ")->at;
    return HWR_IF(hwr_ahead(&rest, 0) == '-' && hwr_ends_with(&rest, "key") &&
                      hwr_has(&rest, "private"),
                  HWR_LEAK_TOKEN);
}

// It opens nothing, but GitHub says whose it is, and a scan of the internet which host has it.
static hwr_leak_kind public_key(hwr_scan *scan) {
    return HWR_IF(hwr_length(hwr_take(scan, "+/=")) >= 40 && hwr_count(scan, hwr_is_upper) &&
                      !hwr_is_placeholder(scan),
                  HWR_LEAK_ACCOUNT);
}

// A file's or an image's digest is in hex, and so is longer.
static hwr_leak_kind fingerprint(hwr_scan *scan) {
    return HWR_IF(public_key(scan) && hwr_length(scan) == 43, HWR_LEAK_ACCOUNT);
}

// uname prints the kernel's release next.
static hwr_leak_kind before_a_release(hwr_scan *scan) {
    /*!re2c
    release = number "." number ("." number ([.+-] | " #" | " d") | "-" letter);

    "" / name " " release   { return host(scan); }
    ""                      { return HWR_LEAK_NONE; }
    */
}

// Debian's installer names it after the host.
static hwr_leak_kind volume_group(hwr_scan *scan) {
    scan->start = scan->at;
    /*!re2c
    alnum+ ("--" alnum+)* / "--vg-" { return hwr_as_host(scan); }
    ""                              { return HWR_LEAK_NONE; }
    */
}

static hwr_leak_kind machine_id(hwr_scan *scan) {
    return HWR_IF(hwr_has_random_run(hwr_take(scan, ""), 16), HWR_LEAK_UUID);
}

// The value is at the star, which at least KEY_BYTES come before. A `$` says that no word may
// follow, as one would in a sentence.
// clang-format off
static const struct {
    const char *words;
    hwr_reader *read;
} phrases[] = {
    // systemd
    {"hostname set to <*", host}, {"set hostname to <*", host}, {"hostname changed to \"*", host},
    {"hostname to *$", host}, {"journal/*", machine_id},
    // ssh and sshd
    {"ssh *", after_ssh}, {"connect to host * port", host}, {"connection to * closed", host},
    {"resolve hostname *:", host}, {"resolve host *:", host}, {"of host '*", host},
    {"permanently added '*", host}, {"password for * from ", account},
    {"publickey for * from ", account}, {"invalid user * from ", account}, {"for user *$", account},
    {"for user * by ", account}, {"of user *$", unusual_account},
    {"rsa *", public_key}, {"ecdsa *", public_key}, {"ed25519 *", public_key},
    {"nistp256 *", public_key}, {"nistp384 *", public_key}, {"nistp521 *", public_key},
    {"sha256:*", fingerprint},
    // sudo and other commands
    {"linux *", before_a_release}, {"darwin *", before_a_release}, {"freebsd *", before_a_release},
    {"reach *", numbered_host}, {"unable to resolve host *$", host},
    {"password for *$", unusual_account},
    {"passwort für *:", account}, {"echo *", piped_to_a_login}, {"sudo -u *", account},
    {"printf *", piped_to_a_login},
    {"sudo -e -u *", account}, {"running on * user", account}, {"su - *$", account},
    {"denied to *$", unusual_account},
    {"chown *:", account}, {"chown -r *:", account}, {"groups *", account_in_prose},
    {"adduser *", unusual_account}, {"useradd *", unusual_account}, {"ping *", numbered_host},
    {"127.0.1.1\t*", host}, {"127.0.1.1 *", host}, {"name!@*", host}, {"㉿*", host},
    {"=local/*", host}, {",unix/*", host},
    {"mapper/*", volume_group}, {"smb://*", host},
    // VS Code's links to a remote machine
    {"002dremote-002b*", undotted_host}, {"remote-002b*", undotted_host},
    {"ssh-remote%2b*", undotted_host},
    // Slurm
    {"srun: error: *: task", host}, {"on * cancelled", host}, {"failure on *$", unusual_host},
    {"mask - *,", host},
    {"slurmstepd-*", host}, {"idle*", after_state}, {"mix*", after_state}, {"alloc*", after_state},
    {"drain*", after_state}, {"drng*", after_state}, {"down*", after_state},
    {"maint*", after_state}, {"fail*", after_state},
    // LSF and PBS
    {"from host <*>", host}, {"user <*>", unusual_account},
    {"hname!=*", host}, {"hname==*", host},
    // MPI
    {"on node * exited", host}, {"from processor *", host}, {"running at *$", unusual_host},
    {"data for node: *", host},
    {"on host '*", host}, {"processor with name *", host},
    // NCCL
    {"remote peer *$", host}, {"mlx5: *: got", host}, {"gpu/*", nccl_graph}, {"pci/*", nccl_graph},
    {"nic/*", nccl_graph}, {"busid *", bus_id}, {"gpu pci id *", bus_id}, {"pci-e, *:", bus_id},
    {"both on cuda device *", nccl_graph}, {"gpu id 0x0000*", bus_id},
    // PyTorch and the tools around it
    {"connect to (*,", host}, {"this host (*)", host}, {"the node '*", host}, {"tcp://*:", host},
    {"address of (*", host}, {"addresses of (*", host}, {"logged in as: *", account_and_group},
    {"logged in as *$", account}, {"who am i ?: *", account}, {"wandb.ai/*/", account},
    {"hostname is *", unusual_host}, {"initialized host * as", host}, {"tfevents.*", after_a_time},
    {"binary running on *", host},
    {"workers: *", unusual_hosts}, {"nodeupdater: *:", host}, {"mf0;*:", host},
    // Docker and Kubernetes
    {"container *  ", container}, {"attaching to *", containers},
    {"kubelet, *", unusual_host}, {"log/pods/*", host},
    {"pod *", pod}, {"pod \"*", pod}, {"pod/*", pod}, {"node/*", host_in_prose},
    {"name:  *", described}, {"pod: *", pod}, {"task <*", pod}, {"nodename *,", host},
    {"pod \\\"*", pod},
    {"kubectl logs *", pod}, {"kubectl logs -f *", pod},
    {"get node *", unusual_host}, {"describe node *$", host}, {"pod=\"*", pod},
    // Ansible and ROS
    {"fatal: [*]", host}, {"ok: [*]", unusual_host}, {"changed: [*]", host}, {"roslaunch-*", undotted_host},
    // Any log
    {"node *", host_in_prose}, {"host *", host_in_prose}, {"user *", account_in_prose},
    {"host \"*\"", host}, {"user \"*\"", unusual_account}, {"user '*'", unusual_account},
    {"the user * is in", unusual_account}, {"account *", account_in_prose},
    {"nodename *", host_in_prose}, {"node <*>", unusual_host},
    // Keys, and links that are secrets
    {"unsubscribe-auth/*", secret_in_link},
    {"password to *", password_in_prose}, {"begin *", private_key},
    {"end *", private_key}, {"slack.com/services/*", secret_in_link},
    {"slack.com/workflows/*", secret_in_link}, {"slack.com/triggers/*", secret_in_link},
    {"api/webhooks/*", secret_in_link}, {"anaconda.org/t/*", secret_in_link},
};
// clang-format on

// Moves `at` to the value if the phrase fits.
static bool enter_phrase(hwr_scan *scan, const char *words) {
    for (scan->at = scan->start; *words != '*'; words++, scan->at++) {
        if (hwr_ahead(scan, 0) != *words) {
            return false;
        }
    }
    hwr_scan name = *scan;
    hwr_take(&name, "._-");
    return words[1] == '$' ? !is_before_a_word(&name)
                           : hwr_starts_with_word(name.at, name.limit, words + 1);
}

hwr_leak_kind hwr_read_phrase(hwr_scan *scan) {
    static hwr_index index;
    for (size_t i = index.count; i < HWR_COUNT_OF(phrases); i++) {
        hwr_index_add(&index, phrases[i].words, phrases[i].words + KEY_BYTES, i);
    }
    if (scan->limit - scan->at < KEY_BYTES) {
        return HWR_LEAK_NONE;
    }
    for (const uint16_t *row = hwr_index_find(&index, scan->at, scan->at + KEY_BYTES); *row;
         row++) {
        hwr_scan attempt = *scan;
        hwr_leak_kind kind = enter_phrase(&attempt, phrases[*row - 1].words)
                                 ? phrases[*row - 1].read(&attempt)
                                 : HWR_LEAK_NONE;
        if (kind) {
            *scan = attempt;
            return kind;
        }
    }
    return HWR_LEAK_NONE;
}
