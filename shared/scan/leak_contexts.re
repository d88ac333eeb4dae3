// Values that are known by a form before them, such as a time or an option.
#include "scan/credentials.h"
#include "scan/labelled_secrets.h"
/*!include:re2c "leak_values.re" */

#define MAX_COMMAND_LINES 8

// MPI's `first:8,second:8`.
static hwr_leak_kind hosts(hwr_scan *scan) {
    hwr_leak_kind kind = host(scan);
    scan->at = scan->start;
    hwr_take(scan, "._:,-");
    return kind;
}

static hwr_leak_kind node_list(hwr_scan *scan) {
    return hwr_as_host(hwr_take_hosts(scan));
}

static hwr_leak_kind after_a_scheme(hwr_scan *scan) {
    hwr_leak_kind kind = hwr_read_credentials_of_a_link(scan);
    if (kind) {
        return kind;
    }
    scan->at = scan->start;
    /*!re2c
    "" / [a-z0-9-]+ ":" digit{2,} [^a-z0-9@]    { return unusual_host(scan); }
    ""                                          { return HWR_LEAK_NONE; }
    */
}

// Python's `("marta", "secret")`.
static hwr_leak_kind user_and_password(hwr_scan *scan) {
    const char *start = hwr_take(scan, "._-")->start;
    scan->at += hwr_ahead(scan, 2) == ' ' ? strlen("', '") : strlen("','");
    hwr_leak_kind kind = hwr_as_secret(hwr_take_password(scan));
    scan->start = start;
    return kind;
}

// After a space, MySQL takes a database's name and asks for the password. But people mistype it.
static hwr_leak_kind attached_password(hwr_scan *scan) {
    bool is_attached = scan->at[-1] != ' ';
    return HWR_IF(password(scan) && (is_attached || hwr_count(scan, hwr_is_digit)), HWR_LEAK_TOKEN);
}

// For `sudo -S` or `--password-stdin`.
static hwr_leak_kind here_string(hwr_scan *scan) {
    hwr_scan line = hwr_line_before(scan);
    bool reads_one =
        hwr_has(&line, "password-stdin") || (hwr_has(&line, "sudo") && hwr_has_word(&line, "s"));
    return HWR_IF(reads_one, password(scan));
}

// An option of one letter has its meaning only for some commands.
static const struct {
    char letter;
    const char *commands;
    hwr_reader *read;
} options[] = {
    {'p', "sshpass login", password},
    {'p', "mysql", attached_password},
    {'P', "ipmitool", password},
    {'u', "curl", hwr_read_credentials},
    {'x', "curl", hwr_read_credentials_of_a_link},
    {'u', "login mysql squeue sacct", account},
    {'U', "ipmitool psql", account},
    {'h', "mysql psql", host},
    {'H', "ipmitool", host},
    {'w', "srun sbatch salloc pdsh clush", node_list},
    {'m', "bsub", host},
    {'A', "srun sbatch salloc", unusual_account},
    {'a', "redis-cli", password},
    {'N', "ssh-keygen", password},
};

static hwr_scan last_command_in(hwr_scan line) {
    for (const char *at = line.start; at < line.at; at++) {
        line.start = hwr_starts_with(at, line.at, " && ") ? at : line.start;
    }
    return line;
}

// A backslash continues a command's line.
static bool command_has(hwr_scan place, const char *words) {
    for (int lines = 0; lines < MAX_COMMAND_LINES; lines++) {
        hwr_scan line = last_command_in(hwr_line_before(&place));
        if (hwr_has(&line, words)) {
            return true;
        }
        place.start = line.start;
        if (!hwr_follows(&place, "\\\n") && !hwr_follows(&place, "\\\r\n")) {
            return false;
        }
        place.start--;
    }
    return false;
}

static hwr_leak_kind option(hwr_scan *scan) {
    for (size_t i = 0; hwr_behind(scan, 1) == ' ' && i < HWR_COUNT_OF(options); i++) {
        if (scan->start[1] == options[i].letter && command_has(*scan, options[i].commands)) {
            return options[i].read(scan);
        }
    }
    return HWR_LEAK_NONE;
}

// Docker takes an account and its group so.
static hwr_leak_kind after_user_option(hwr_scan *scan) {
    return HWR_IF(command_has(*scan, "curl"), hwr_read_credentials(scan));
}

// Windows' `net use` takes an account and then its password.
static hwr_leak_kind for_a_share(hwr_scan *scan, const char *user) {
    hwr_scan line = hwr_line_before(scan);
    hwr_leak_kind kind =
        HWR_IF(hwr_has_word(&line, "net") && hwr_has_word(&line, "use"), password(scan));
    scan->start = user;
    return kind;
}

// Other commands name an environment or a run so.
static hwr_leak_kind after_name_option(hwr_scan *scan) {
    if (command_has(*scan, "docker podman")) {
        return container(scan);
    }
    return HWR_IF(hwr_wording_at(hwr_take(scan, "._-")) == HWR_PERSONAL, HWR_LEAK_ACCOUNT);
}

static hwr_leak_kind running_container(hwr_scan *scan) {
    return container(scan) || hwr_as_unusual_host(scan) ? HWR_LEAK_HOST : HWR_LEAK_NONE;
}

// A row of LSF's bjobs has a job's id, account, state and queue, and then the host that sent it.
// Where a paste has lost the spaces that align them, the account must be no common word.
static bool is_in_a_row_of_jobs(hwr_scan place) {
    hwr_scan *scan = &place;
    const char *owner, *state;
    scan->at = hwr_line_before(scan).start;
    /*!re2c
    states = "run" | "done" | "exit" | "pend" | [psu] "susp";
    margin = ([> |`\t] | "# ")*;

    margin digit [^\x00\n]* [ \t] @state states "  "    { return hwr_is_upper(state[1]); }
    margin number gap @owner name gap @state states [ \t] {
        return hwr_is_upper(state[1]) && hwr_wording_of((hwr_span){owner, state}) > HWR_COMMON;
    }
    ""  { return false; }
    */
}

static void pass_hosts_of_a_job(hwr_scan *scan) {
    /*!re2c
    gap (number "*")? name | ""     { return; }
    */
}

// The hosts that run a job come next, unless it is pending.
static hwr_leak_kind after_a_queue(hwr_scan *scan) {
    bool is_pending = hwr_first(scan) == 'P';
    hwr_leak_kind kind = HWR_IF(is_in_a_row_of_jobs(*scan), host(scan));
    if (!is_pending) {
        pass_hosts_of_a_job(scan);
    }
    return kind;
}

static hwr_leak_kind owner_of_a_job(hwr_scan *scan) {
    return HWR_IF(is_in_a_row_of_jobs(*scan), account(scan));
}

// As in `device  0 [0x18]`.
static hwr_leak_kind nccl_tests_bus(hwr_scan *scan) {
    return HWR_IF(hwr_line_has(hwr_take(scan, ""), "device"), HWR_LEAK_BUS_ID);
}

// As in `Channel 04 : 15[b2000] -> 13[89000]`.
static hwr_leak_kind nccl_bus(hwr_scan *scan) {
    return HWR_IF(hwr_line_has(hwr_take(scan, ""), "channel ring"), HWR_LEAK_BUS_ID);
}

// lspci's `+-03.1-[e2-e4]----00.0`.
static hwr_leak_kind in_a_tree(hwr_scan *scan) {
    bool is_a_branch = hwr_is_one_of(hwr_behind(scan, 1), "+\\") || hwr_ahead(scan, 0) == '[';
    hwr_take(scan, ".:-[]+");
    return HWR_IF(is_a_branch, HWR_LEAK_BUS_ID);
}

static hwr_leak_kind nccl_guid(hwr_scan *scan) {
    hwr_take(scan, "");
    return HWR_LEAK_GUID;
}

// nvidia-smi's CSV has no labels, but a serial number's 13 digits come after a model's name.
static hwr_leak_kind in_csv(hwr_scan *scan) {
    return HWR_IF(hwr_count(hwr_take(scan, "."), hwr_is_digit) == 13 && hwr_length(scan) == 13 &&
                      hwr_line_has(scan, "nvidia tesla gpu-"),
                  HWR_LEAK_SERIAL);
}

// PBS names a job after its server.
static hwr_leak_kind after_a_job_id(hwr_scan *scan) {
    return hwr_is_blank(hwr_behind(scan, 1)) ? hwr_as_numbered_host(hwr_take(scan, ".-"))
                                             : HWR_LEAK_NONE;
}

static hwr_leak_kind pod_and_node(hwr_scan *scan) {
    const char *start = hwr_take(scan, "./-")->start;
    scan->at += strlen(" to ");
    host(scan);
    scan->start = start;
    return HWR_LEAK_HOST;
}

// A study's folder may be named after its subject, its author and its first day.
static hwr_leak_kind before_a_date(hwr_scan *scan) {
    bool is_joined = hwr_is_alnum(hwr_behind(scan, 1));
    return HWR_IF(is_joined && hwr_as_account(hwr_take(scan, "")) &&
                      hwr_wording_at(scan) != HWR_COMMON,
                  HWR_LEAK_ACCOUNT);
}

hwr_leak_kind hwr_read_context(hwr_scan *scan) {
    bool is_spaced = hwr_behind(scan, 1) == ' ';
    const char *user;
    /*!re2c
    time = digit{2} ":" digit{2} [0-9:.,+z-]* " utc"? " ";
    quote = ["'];
    pair = name quote "," " "? quote;
    date = "20" digit{2} ("-" digit{2}){2};
    lambda = "\xCE\xBB";  // of a prompt
    program = [a-z0-9._/()\]-]+;
    mode = "-"? [dl-] "r" [w-] [rwxst-]+ [+.@]?;
    level = "info" | "warn" | "error" | "debug";
    journal = name " " ("kernel:" | program "[" number "]" (":" | " " level));
    last_name = name line_end;
    end_of_prompt = (":" [~/] [a-z0-9._/-]* | " " [a-z0-9._/~-]+ "]") [$#] | " ~ %";
    docker = ("docker" | "podman") " " ("exec" | "logs" | "re"? "start" | "stop" | "attach" | "cp");
    docker_option = "-" [^\x00- ]+ | ("-" [euw] | "--" ("env" | "user" | "tail")) " " [^\x00- ]+;
    user_option = "-user" [ =] | "-" [fiklsv]+ "u ";
    run_folder = "_" digit{2} "-" digit{2} "-" digit{2} "_";  // TensorBoard's

    (time | "] ") / journal                             { return host(scan); }
    digit{1,2} " " time / name " " program ": "         { return HWR_IF(is_spaced, host(scan)); }
    digit{1,2} " " digit{2} (":" digit{2}){2} " " / last_name {
        return HWR_IF(is_spaced, unusual_host(scan));
    }
    "@" / name end_of_prompt                            { return host(scan); }  // the user is cut
    states gap name gap                                 { return after_a_queue(scan); }
    "host(s) <" (number "*")?                           { return host(scan); }
    time / hex{12} " " letter                           { return host(scan); }  // a container's
    "//" / name "/" name " on /"                        { return host(scan); }  // a mounted share
    "on" gap / name " device  "                         { return host(scan); }
    "node:" gap / name "/" digit                        { return host(scan); }
    "-h" "ost"? gap ("localhost:" number ",")? / name [:,] alnum { return hosts(scan); }
    run_folder / digit* letter                          { return undotted_host(scan); }
    "hostname" "\r"? "\n" / last_name                   { return unusual_host(scan); }
    lambda " " / name " " "["? [~/]                     { return unusual_host(scan); }
    "assigned " / name "/" name " to " name             { return pod_and_node(scan); }
    "on " / [a-z-]+ digit letter* digit                 { return numbered_host(scan); }
    ":" digit{2} gap digit{1,3} gap / last_name         { return unusual_host(scan); }  // squeue
    ":" digit{2} gap digit{1,3} gap                     { return numbered_host(scan); }
    digit{5,} "." / letter                              { return after_a_job_id(scan); }

    mode gap number gap                                 { return account_and_group(scan); }
    "sudo] " [^\x00-\x1F:]+ " " / name ":"              { return account(scan); }  // in any language
    digit [0-9x*.\]-]* gap / name gap states gap        { return owner_of_a_job(scan); }
    "whoami" "\r"? "\n" / last_name                     { return account(scan); }
    "username" (" " letter+)* " is "                    { return unusual_account(scan); }
    "-" / letter+ "-" date [^a-z0-9.:_-]                { return before_a_date(scan); }
    "-a" " -"? "g " [a-z,]+ " "                         { return account(scan); }
    [ug] "id: (" " "* number "/" " "*                   { return account(scan); }  // stat
    "username for " [^\x00- ]+ ": " / last_name         { return account(scan); }  // git
    [ug] "id" [=: ]+ number " "? "("                    { return account(scan); }

    ": " / [^\x00- ]+ line_end                          { return hwr_after_password_prompt(scan); }
    "://"                                               { return after_a_scheme(scan); }
    user_option quote? / [^\x00- :0-9] [^\x00- :]* ":"  { return after_user_option(scan); }
    "/user:" @user [^\x00- ]+ " " quote? / [^\x00- /]   { return for_a_share(scan, user); }
    "-login" [ =] / name ":" [^\x00- /]                 { return hwr_read_credentials(scan); }
    "<<<" " "? quote?                                   { return here_string(scan); }
    ("auth=" | "httpbasicauth") "(" quote / pair        { return user_and_password(scan); }
    docker (gap docker_option)* gap / alnum             { return running_container(scan); }
    "--name" [ =] quote?                                { return after_name_option(scan); }
    "-" [ahmnpuwx] " "? ["']? / [^\x00- -]              { return option(scan); }

    "pci:" [ *(]* / hex{1,2} [:@] hex+ [:.]             { return bus_id(scan); }
    "pci " / digit{1,3} ":" digit{1,2} ":" digit edge   { return bus_id(scan); }
    "pci" [_-]? / (hex{4} [:_] hex{2} | (digit ":"){3})  { return bus_id(scan); }
    digit " [" / "0x" hex{2} "] " letter                { return nccl_tests_bus(scan); }
    "net/" number " (" / hex{10,} "/"                   { return nccl_guid(scan); }
    "-" / "[0000:" hex{2} "]"                           { return in_a_tree(scan); }
    "-" / hex{2} "." digit ("  " | "-[" | "--")         { return in_a_tree(scan); }
    "-pci-" / hex{4} edge                               { return bus_id(scan); }  // lm-sensors
    digit "(=" / hex+ "0)"                              { return bus_id(scan); }
    "for gpu " / hex+ "0 / hca"                         { return bus_id(scan); }
    "on node " / letter digit{3}                        { return host(scan); }
    number "[" / hex+ "0]"                              { return nccl_bus(scan); }
    ", " / digit{4}                                     { return in_csv(scan); }
    ""                                                  { return HWR_LEAK_NONE; }
    */
}
