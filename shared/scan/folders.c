#include "scan/folders.h"

#define MAX_NAME 32
#define NEAR_THE_TOP 3
#define DEEP 6

static const char homes[] = "home homes homedirs users";

// A computer or an image comes with these. But people give a host such a name too.
static const char stock_homes[] =
    "acer asus dell hp lenovo msi owner wdagutilityaccount deck zeus "
    "jetbot jetson prow tester rocm mpi kubernetes vmware rapids cryosparc "
    "deepspeed aiscuser aistudio abuild mambauser travis cdsw appveyor pi student desktop "
    "coder exouser path tensorflow sglang vllm paddle";

// All that is under these is the system's.
static const char roots_of_software[] =
    "usr lib bin etc proc sys dev devices boot snap nix cvmfs api library system applications "
    "appleinternal croot sw";

// These lead to folders that may be anyone's. The first list has whole names, the second starts.
static const char disks[] = "u g p fs net vol proj sda sdb sdc sdd mnt local global blue vast "
                            "weka ceph projects storage shared labs";
static const char starts_of_disks[] =
    "data lustre nas nfs gpfs export space fsx project work raid stor nvme ssd hdd disk user home "
    "cluster share private group personal staff student volume scratch research pool";

// These are named after what they hold, and so is all that is in them.
static const char contents[] = "bin lib opt usr etc var src env envs include modules apps tools "
                               "tmp temp logs runs hf hub";
static const char in_contents[] = "model dataset cache conda mamba checkpoint ckpt weight build "
                                  "venv python packag soft hugging workspace";

static const char parts_of_projects[] =
    "bin lib lib64 src usr etc var include venv .venv .pixi build builds scripts utils examples "
    "tests tools models docs";

static bool is_a_disk(const hwr_scan *folder) {
    hwr_scan name = hwr_without_number(*folder);
    return hwr_is(&name, disks) || hwr_prefix(&name, starts_of_disks) ||
           hwr_ends_with(&name, "fs disk data scratch");
}

// A project holds a package of the same name.
static bool is_repeated(const hwr_scan *folder) {
    return folder->limit - folder->at > hwr_length(folder) &&
           memcmp(folder->start, folder->at + 1, (size_t)hwr_length(folder)) == 0;
}

static bool holds_homes(const hwr_scan *folder, hwr_naming parent) {
    hwr_scan name = hwr_without_number(*folder);
    return hwr_is(&name, homes) || (parent >= HWR_DISKS && hwr_ends_with(&name, "home homes"));
}

static hwr_naming naming_in(const hwr_scan *folder, hwr_naming parent) {
    hwr_scan name = hwr_without_number(*folder);
    if (holds_homes(folder, parent)) {
        return HWR_ACCOUNTS;
    }
    if (hwr_is(&name, parent == HWR_SOFTWARE ? "shm" : "media scratch mail people")) {
        return HWR_ANYTHING;
    }
    if (parent == HWR_SOFTWARE || (parent == HWR_DISKS && hwr_is(&name, roots_of_software)) ||
        hwr_ends_with(&name, "-packages third_party") ||
        hwr_is(&name, "include windows appdata .cache .julia homebrew node_modules")) {
        return HWR_SOFTWARE;
    }
    if (parent == HWR_PROJECTS || hwr_is(&name, contents) || hwr_has(&name, in_contents)) {
        return HWR_PROJECTS;
    }
    if (is_a_disk(folder)) {
        return HWR_ANYTHING;
    }
    // A site may call its disks anything.
    bool is_odd = hwr_is_lower(hwr_first(&name)) && !hwr_count(&name, hwr_is_upper) &&
                  !hwr_has(&name, "+ .") && !is_repeated(folder) &&
                  hwr_wording_at(&name) != HWR_COMMON;
    return is_odd ? HWR_ANYTHING : HWR_PROJECTS;
}

static hwr_scan next_folder(hwr_scan folder) {
    while (hwr_is_one_of(hwr_ahead(&folder, 0), "/\\")) {
        folder.at++;
    }
    return *hwr_take(&folder, "._-");
}

// People keep these in a folder of their own, wherever that is.
static bool holds_belongings(const hwr_scan *folder) {
    hwr_scan next = next_folder(*folder);
    return hwr_prefix(&next, "anaconda miniconda miniforge") ||
           hwr_is(&next,
                  "conda .conda .virtualenvs .local .cache repo repos repositories github projects "
                  "research documents ckpt");
}

static bool is_vowel(char c) {
    return hwr_is_one_of(hwr_to_lower(c), "aeiou");
}

// Those of Chinese names have letters that other abbreviations seldom have.
static bool is_like_initials(const hwr_scan *folder) {
    return hwr_length(folder) <= 4 && hwr_is_all(folder, hwr_is_letter) &&
           !hwr_prefix(folder, "tmp") && hwr_count(folder, is_vowel) <= hwr_length(folder) - 3 &&
           hwr_has(folder, "j q x y z");
}

// Two initials, or an id such as c0066274.
static bool is_like_an_id(const hwr_scan *folder) {
    return hwr_is_all(folder, hwr_is_alnum) &&
           (hwr_count(folder, hwr_is_digit) > 3 || hwr_count(folder, hwr_is_lower) == 2) &&
           !hwr_prefix(folder, "ai ml dl cv hf db sd fs md py");
}

// A dot stands between a first and a last name, or else before a file's ending or a version. A
// project has capitals in its name.
static bool is_like_a_login(const hwr_scan *folder, bool goes_on) {
    bool is_full_name = goes_on && hwr_count(folder, hwr_is_lower) + 1 == hwr_length(folder);
    return !is_repeated(folder) && !hwr_has(folder, in_contents) &&
           hwr_count(folder, hwr_is_upper) == (is_full_name && hwr_is_upper(hwr_first(folder))) &&
           (is_full_name || !hwr_has(folder, "."));
}

// Where a machine has one account, as in a container, people make folders of their own in its home.
// A project holds its own parts, and a person holds projects.
static bool is_like_a_workplace(const hwr_scan *folder, hwr_place place) {
    hwr_scan name = hwr_without_number(*folder), next = next_folder(*folder);
    return place.is_shared_home && hwr_length(&name) >= 3 && hwr_is_all(&name, hwr_is_letter) &&
           hwr_count(&name, hwr_is_upper) <= 1 && !hwr_prefix(&name, "tmp") &&
           !is_repeated(folder) && !is_a_disk(folder) && hwr_length(&next) &&
           !hwr_has(&next, ".") && !hwr_is(&next, parts_of_projects);
}

// The less its name tells, the more its place must.
static bool is_somebodys(const hwr_scan *folder, hwr_place place) {
    if (place.naming == HWR_SOFTWARE || hwr_length(folder) > MAX_NAME ||
        !(hwr_is_letter(hwr_first(folder)) || hwr_first(folder) & 0x80)) {
        return false;
    }
    bool goes_on = hwr_is_one_of(hwr_ahead(folder, 0), "/\\");
    bool is_near = place.depth < NEAR_THE_TOP;
    bool is_placed = (place.naming == HWR_ANYTHING || holds_belongings(folder)) &&
                     (!is_a_disk(folder) || hwr_prefix(folder, "user_")) && place.depth < DEEP;
    hwr_scan first = hwr_first_part(*folder, "-.");
    switch (hwr_wording_at(folder)) {
    case HWR_PERSONAL:
        return (is_near || hwr_length(folder) > 3) && hwr_count(folder, hwr_is_upper) <= 2 &&
               (goes_on || (place.depth && place.depth <= NEAR_THE_TOP && !hwr_has(folder, ".")));
    case HWR_STRANGE:
        if (goes_on && place.depth <= NEAR_THE_TOP && is_like_initials(&first)) {
            return is_placed || !is_repeated(folder);
        }
        return (is_placed && is_like_a_login(folder, goes_on)) ||
               is_like_a_workplace(folder, place);
    case HWR_WORDLESS:
        return is_placed && place.depth && is_like_an_id(folder);
    default:
        return false;
    }
}

// Large sites sort their accounts by an initial or a number. But an account may have two letters.
static bool is_an_initial(const hwr_scan *folder, hwr_naming parent) {
    bool sorts = (parent != HWR_ACCOUNTS && hwr_count(folder, hwr_is_lower) < 2) ||
                 hwr_count(folder, hwr_is_digit) ||
                 hwr_ahead(folder, 1) == hwr_to_lower(hwr_first(folder));
    bool is_number = parent != HWR_ACCOUNTS && hwr_is_all(folder, hwr_is_digit);
    return (is_number || hwr_length(folder) <= 2) && hwr_is_alnum(hwr_first(folder)) &&
           hwr_ahead(folder, 0) == '/' && sorts;
}

// A desktop mounts a disk at /run/media/ACCOUNT/LABEL, or at /media, which has other uses too.
static bool holds_mounted_disks(const hwr_scan *folder) {
    if (hwr_follows(folder, "/run/media/")) {
        return true;
    }
    hwr_scan label = next_folder(*folder);
    return hwr_follows(folder, "/media/") && !hwr_is_alnum(hwr_behind(folder, 8)) &&
           hwr_is_lower(hwr_first(folder)) && !is_a_disk(folder) && !hwr_is(folder, contents) &&
           !hwr_has(folder, in_contents) && hwr_ahead(&label, 0) == '/' &&
           (is_a_disk(&label) || hwr_count(&label, hwr_is_upper));
}

hwr_owner hwr_owner_of(hwr_scan *folder, hwr_place place) {
    // PyTorch and pytest keep a temporary folder for each account.
    size_t prefix =
        hwr_prefix(folder, "torchinductor_ pytest-of- hsperfdata_ _bazel_ devcontainercli- home-");
    folder->start += prefix;
    if (is_an_initial(folder, place.naming) || holds_homes(folder, place.naming)) {
        return HWR_NOBODYS;
    }
    if (prefix || place.naming == HWR_ACCOUNTS || holds_mounted_disks(folder)) {
        return HWR_HOME;
    }
    return is_somebodys(folder, place) ? HWR_SOMEBODYS : HWR_NOBODYS;
}

hwr_place hwr_place_in(const hwr_scan *folder, hwr_place place) {
    if (place.depth && is_an_initial(folder, place.naming)) {
        return (hwr_place){place.naming, place.depth + 1};
    }
    hwr_naming naming = naming_in(folder, place.naming);
    if (place.naming != HWR_ACCOUNTS || naming == HWR_ACCOUNTS) {
        bool is_shared_home = !place.depth && hwr_is(folder, "root tmp app workspace");
        return (hwr_place){naming, place.depth + 1, is_shared_home};
    }
    bool holds_more = is_a_disk(folder) && !hwr_prefix(folder, "user");
    return (hwr_place){naming == HWR_ANYTHING && !holds_more ? HWR_PROJECTS : naming, 1, true};
}

bool hwr_is_a_stock_folder(const hwr_scan *name) {
    hwr_wording wording = hwr_wording_at(name);
    bool holds_things = hwr_is(name, contents) || hwr_is(name, "data nfs local common") ||
                        (wording == HWR_COMMON && hwr_has(name, in_contents)) ||
                        (wording != HWR_PERSONAL && hwr_has(name, "conda torch models x86"));
    hwr_scan role = {.start = name->start, .at = name->at - hwr_is_digit(name->at[-1])};
    return holds_things || hwr_is(&role, "admin test guest") || hwr_first(name) == '.' ||
           hwr_is_generic(name) || hwr_is(name, stock_homes) || hwr_prefix(name, "jenkins");
}
