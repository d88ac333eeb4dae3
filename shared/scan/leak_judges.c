// Whether a value that stands in a name's place is somebody's own.
#include "scan/leak_scan.h"

bool hwr_is_placeholder(const hwr_scan *scan) {
    return !hwr_length(scan) || hwr_is_one_of(hwr_first(scan), "<[{$%*") ||
           hwr_starts_with(scan->start, scan->at, "…") ||
           hwr_prefix(scan,
                      "... @@ ### xxx x.x.x ip-000 ip-x your_ your- youruser yourname yourhost "
                      "yourtoken my_ myuser myhost myname") ||
           hwr_has(scan, "anonym redact") ||
           hwr_is(scan,
                  "user username user_name name me my you your host hostname localhost hidden "
                  "removed masked example foo xx");
}

static bool is_x(char c) {
    return hwr_to_lower(c) == 'x';
}

// As gpu-xxx and 10.1.x.x are, but not alexxx or mira-xxx, which still tell who it is.
static bool is_crossed_out(const hwr_scan *scan) {
    if (!hwr_has(scan, "xxx xx.x xx.y .x.x")) {
        return false;
    }
    for (hwr_scan rest = *scan; rest.start < scan->at; rest.start = rest.at + 1) {
        for (rest.at = rest.start; rest.at < scan->at && !is_x(*rest.at);) {
            rest.at++;
        }
        if (hwr_wording_at(&rest) > HWR_COMMON) {
            return false;
        }
    }
    return true;
}

// A secret may have any of these in it by chance, but a name does not.
static bool is_a_made_up_name(const hwr_scan *scan) {
    bool is_counted =
        hwr_prefix(scan, "host user") && hwr_length(scan) == 5 && hwr_is_digit(scan->at[-1]);
    return is_counted || hwr_is_one_of(hwr_first(scan), "(~?") ||
           hwr_prefix(scan, "my-user some_ someuser username") || is_crossed_out(scan) ||
           hwr_ends_with(scan, "_name username") ||
           hwr_is(scan,
                  "servername mycomputer mymachine mydevice myserver mypod computername foobar "
                  "myaccount johndoe somebody someone xyz yyy");
}

static const char everyones_names[] =
    "root admin administrator admini~1 ubuntu debian centos fedora archlinux azureuser gcpuser "
    "runner runneradmin jenkins circleci builder build buildd conda linuxbrew jovyan vscode "
    "docker appuser app guest nobody slurm system systemd public appdata shared default none null "
    "unknown true false x all adm dialout render video git test localhost.localdomain "
    "host.docker.internal remote remote-host server ray gdm ollama mint manjaro gentoo nixos "
    "pop-os opensuse cachyos bazzite tmp temp nvidia minikube node ip ip-address users vagrant "
    "pve truenas proxmox unraid raspberrypi tegra-ubuntu server2016 server2019 server2022 "
    "server2025 algo-1 kali postgres mysql redis www-data";

// What stands in a name's place in a sentence, in code or in a log.
static const char other_words[] =
    "a an the to of and or for with hi hello not in on also only still just now never different "
    "fine private set unset missing empty wrong correct invalid required account it this input "
    "space code site guides str string int integer cpu gpu yes no port addr address optional "
    "version kernel driver info warn warning error debug critical fatal trace notice utc gmt am pm "
    "pid tid line arn";

static const char public_sites[] =
    "github pytorch.org python.org pypi.org pythonhosted hf.co huggingface anaconda conda-forge "
    "debian.org ubuntu.com docker.io nvcr.io wandb.ai googleapis googleusercontent kernel.org "
    "openai.com radeon.com cloudfront akamai readthedocs qemu.org slack.com example.com zenodo.org "
    "discourse-cdn";

// With a number, each of these is a term.
static const char stems_of_terms[] =
    "v i x a b e h l t p k m gfx sm cu cuda cudnn nccl rocm hip rtx gtx rx mi gh gb arc xe navi "
    "vega ubuntu debian centos rhel el sles fedora win windows wsl macos python py cp torch "
    "pytorch gcc clang flang llvm git fp bf tf int float bfloat amd arm aarch ppc eth ib bond mlx "
    "nic eno ens enp wlan wlp docker if sha md ipv ec pcie gen ddr hbm nvme sda numa resnet llama "
    "gpt qwen gemma yolov vgg sd card renderd nvidia ttys bios epoch step run part model "
    "checkpoint rank cpu core zen ryzen epyc xeon glibc thinkpad drmn utf uint base iter layer "
    "conv precision tdm thread us eu pp cve xid input output addr request process cmpl ssh ed rsa "
    "tg res";

bool hwr_is_generic(const hwr_scan *scan) {
    bool is_a_role = hwr_ends_with(scan, "user administrator") &&
                     hwr_wording_at(scan) == HWR_COMMON &&
                     (hwr_length(scan) <= 10 || hwr_has(scan, "- _ administrator"));
    return is_a_role || hwr_is_placeholder(scan) || is_a_made_up_name(scan) ||
           hwr_is(scan, everyones_names) || hwr_is(scan, other_words);
}

bool hwr_is_an_attribute(const hwr_scan *scan) {
    return hwr_prefix(scan, "args. self. this. config. cfg os. env. settings. request.");
}

bool hwr_is_a_name(const hwr_scan *scan) {
    return hwr_count(scan, hwr_is_letter) && !hwr_is_generic(scan);
}

bool hwr_ends_in_a_width(const hwr_scan *scan) {
    hwr_scan number = hwr_last_run(*scan, hwr_is_digit);
    hwr_scan stem = {.start = scan->start, .at = number.start};
    return hwr_is(&number, "32 64 86 256 512") && hwr_is_letter(hwr_behind(&number, 1)) &&
           !hwr_ends_with(&stem, "node gpu cn");
}

hwr_leak_kind hwr_as_account(hwr_scan *scan) {
    scan->account = (hwr_span){scan->start, scan->at};
    return HWR_IF(hwr_length(scan) > 1 && hwr_is_letter(hwr_first(scan)) && hwr_is_a_name(scan),
                  HWR_LEAK_ACCOUNT);
}

// A vendor's staff paste the names of their own machines too.
static bool is_public(const hwr_scan *scan) {
    hwr_scan first = hwr_first_part(*scan, "-");
    return hwr_prefix(scan,
                      "www. docs. download. mirror lists. s3.amazon s3-us- s3-eu- s3-ap- s3-ext") ||
           hwr_has(scan, public_sites) ||
           (hwr_has(scan, "nvidia.com amd.com intel.com") && !hwr_count(&first, hwr_is_digit));
}

// As in done2026-03-04T10:02:07.
static bool ends_in_an_hour(const hwr_scan *scan) {
    return hwr_length(scan) > 8 && scan->at[-3] == 'T' && scan->at[-6] == '-' &&
           hwr_ahead(scan, 0) == ':';
}

hwr_leak_kind hwr_as_host(hwr_scan *scan) {
    scan->host = (hwr_span){scan->start, scan->at};
    bool is_address = hwr_is_digit(hwr_first(scan)) && hwr_length(scan) >= 8 && hwr_has(scan, "-");
    return HWR_IF((is_address || hwr_is_a_name(scan)) && !is_public(scan) && !ends_in_an_hour(scan),
                  HWR_LEAK_HOST);
}

// For a place where nothing but a host can stand, whatever word it is named with.
hwr_leak_kind hwr_as_sure_host(hwr_scan *scan) {
    bool is_a_word = hwr_is(scan, other_words) || hwr_is(scan, "administrator");
    return is_a_word ? HWR_LEAK_HOST : hwr_as_host(scan);
}

// Such as cn117 or a container's id, but no term such as gfx1100.
hwr_leak_kind hwr_as_numbered_host(hwr_scan *scan) {
    if (hwr_length(scan) >= 7 && hwr_is_all(scan, hwr_is_hex)) {
        return hwr_length(scan) == 12 ? hwr_as_host(scan) : HWR_LEAK_NONE;
    }
    hwr_scan stem = {.start = scan->start, .at = scan->start};
    while (stem.at < scan->at && hwr_is_letter(*stem.at)) {
        stem.at++;
    }
    bool is_numbered = hwr_length(scan) >= 4 && hwr_count(scan, hwr_is_digit) &&
                       (hwr_length(&stem) > 1 || hwr_is_lower(hwr_first(&stem)));
    bool is_padded = hwr_length(&stem) == 1 && hwr_length(scan) == 4 && *stem.at == '0' &&
                     hwr_is_digit(stem.at[1]) && hwr_behind(scan, 1) != '?';
    bool is_term = hwr_is(&stem, stems_of_terms) && !is_padded && !hwr_prefix(scan, "k8s-");
    return is_numbered && !is_term && !hwr_ends_with(scan, "error exception warning") &&
                   !hwr_has(scan, "_") && !hwr_ends_in_a_width(scan)
               ? hwr_as_host(scan)
               : HWR_LEAK_NONE;
}

// For a place where a word or a term could stand as well.
hwr_leak_kind hwr_as_unusual_host(hwr_scan *scan) {
    if (hwr_count(scan, hwr_is_digit)) {
        return hwr_as_numbered_host(scan);
    }
    bool is_unusual = hwr_is_lower(hwr_first(scan)) && hwr_length(scan) > 3 &&
                      !hwr_has(scan, "_ .") && hwr_wording_at(scan) > HWR_COMMON;
    return is_unusual ? hwr_as_host(scan) : HWR_LEAK_NONE;
}

// Most are named after what runs in them, as vllm-server is, and Compose adds a number.
hwr_leak_kind hwr_as_container(hwr_scan *scan) {
    hwr_scan name = hwr_without_number(*scan);
    hwr_wording wording = hwr_wording_at(&name);
    bool is_chosen = wording == HWR_PERSONAL || (wording == HWR_STRANGE && hwr_has(&name, "- _"));
    return HWR_IF(is_chosen && hwr_is_letter(hwr_first(scan)), hwr_as_host(scan));
}

hwr_leak_kind hwr_as_unusual_account(hwr_scan *scan) {
    return HWR_IF(hwr_as_account(scan) && hwr_wording_at(scan) > HWR_COMMON, HWR_LEAK_ACCOUNT);
}
