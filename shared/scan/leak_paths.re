// Paths that hold an account's name.
#include "scan/folders.h"
/*!include:re2c "leak_syntax.re" */

#define MAX_DEPTH 12

/*!re2c
    slash = [/\\];
    inner = [^\x00- /\\"'`,;:)|>];
    folder = (inner | "'" letter)* (inner \ [.\]$#] | "'" letter);
*/

static bool take_folder(hwr_scan *scan) {
    const char *start;
    /*!re2c
    "$"? slash+ @start folder   { scan->start = start; return true; }
    ""                          { return false; }
    */
}

// On Windows, a folder may have spaces in its name.
static void pass_spaces(hwr_scan *scan) {
    /*!re2c
    (" " folder){1,3} / "\\"   { return; }
    ""                          { return; }
    */
}

// An account of Windows may have spaces in it. Where the path ends there, a capital shows a name.
static bool pass_surname(hwr_scan *scan) {
    const char *space = scan->at;
    /*!re2c
    syllables = [a-z0-9.'\x80-\xFF-]* [a-z0-9\x80-\xFF];

    (" " syllables "."?)+ / ("\\" | "> ")   { return true; }
    " " syllables   { return !hwr_is_lower(space[1]) && !hwr_is_digit(space[1]); }
    ""                                      { return false; }
    */
}

static hwr_leak_kind whole_path(hwr_scan *scan, const char *path) {
    while (take_folder(scan)) {
    }
    scan->start = path;
    return HWR_LEAK_PATH;
}

// Marks the whole path, if the folder is somebody's.
static hwr_leak_kind owned(hwr_scan *scan, const char *path, bool is_home) {
    hwr_scan folder = *scan;
    bool is_windows = hwr_follows(scan, "\\") || hwr_follows(scan, "/users/");
    for (hwr_scan next = folder;
         (is_windows || hwr_is_upper(hwr_first(scan))) && pass_surname(&next);) {
        folder.at = next.at;
    }
    const hwr_scan *name = hwr_ahead(&folder, 0) == '\\' ? &folder : scan;
    if (hwr_is_a_stock_folder(name)) {
        return HWR_LEAK_NONE;
    }
    scan->account = (hwr_span){is_home ? scan->start : NULL, scan->at};
    scan->at = folder.at;
    return whole_path(scan, path);
}

static hwr_leak_kind read_folders(hwr_scan *scan, hwr_naming naming) {
    const char *path = scan->start;
    hwr_place place = {naming, naming == HWR_PROJECTS, *path == '~' || hwr_is_letter(*path)};
    for (int count = 0; count < MAX_DEPTH && take_folder(scan); count++) {
        hwr_owner owner = hwr_owner_of(scan, place);
        if (owner && owned(scan, path, owner == HWR_HOME)) {
            return HWR_LEAK_PATH;
        }
        place = hwr_place_in(scan, place);
        if (hwr_behind(scan, 1) == '\\') {
            pass_spaces(scan);
        }
    }
    return HWR_LEAK_NONE;
}

// Windows names a share after its server. In a quoted string each backslash is doubled.
static hwr_leak_kind read_share(hwr_scan *scan) {
    const char *path = scan->start;
    if (hwr_has(scan, "wsl")) {
        return read_folders(scan, HWR_PROJECTS);
    }
    if (read_folders(scan, HWR_ANYTHING)) {
        return HWR_LEAK_PATH;
    }
    scan->at = path;
    take_folder(scan);
    return hwr_has(scan, ".") ? hwr_as_host(scan) : hwr_as_unusual_host(scan);
}

// A bucket is named after its owner, and no one else can have that name.
static hwr_leak_kind read_bucket(hwr_scan *scan) {
    const char *path = scan->start;
    bool is_named = take_folder(scan) && !hwr_prefix(scan, "bucket my- mybucket path example");
    return HWR_IF(is_named && !hwr_is_generic(scan), whole_path(scan, path));
}

// `~marta`, but neither ~~struck~~ text nor an operator of code.
static hwr_leak_kind after_tilde(hwr_scan *scan) {
    bool is_code = hwr_is_one_of(hwr_ahead(scan, 0), "~([]") || hwr_has(scan, "_ .") ||
                   hwr_is_one_of(hwr_behind(scan, 1), ":%") || hwr_line_has(scan, "= & :`");
    const char *path = scan->start++;
    bool is_home = hwr_is_lower(*scan->start) &&
                   (hwr_ahead(scan, 0) == '/' || (!is_code && hwr_wording_at(scan) != HWR_COMMON));
    return HWR_IF(is_home, owned(scan, path, true));
}

// A link or a torn line may have a home in the middle of it. But a site has a home page too.
static hwr_leak_kind inside_a_word(hwr_scan *scan) {
    const char *path = scan->start, *name;
    /*!re2c
    ("/home/" | "/users/") @name folder / [/>] {
        scan->start = name;
        bool is_a_page = path[1] == 'u' && hwr_line_has(scan, "://"); // as in github.com/users/name/
        return !is_a_page && hwr_wording_at(scan) != HWR_COMMON ? owned(scan, path, true)
                                                               : HWR_LEAK_NONE;
    }
    ""                                          { return HWR_LEAK_NONE; }
    */
}

static bool stands_first(const hwr_scan *scan) {
    return hwr_is_blank(hwr_behind(scan, 1)) || hwr_is_quote(hwr_behind(scan, 1));
}

// A path may have lost its first slash. But a site has a home page too.
static hwr_leak_kind without_its_root(hwr_scan *scan) {
    const char *path = scan->start;
    return stands_first(scan) && take_folder(scan) && hwr_wording_at(scan) > HWR_COMMON
               ? owned(scan, path, true)
               : HWR_LEAK_NONE;
}

// What is left of a path may start at its home. A project's own paths start with no root either, so
// only an install shows one, and not all that `holds_belongings` knows.
static hwr_leak_kind before_belongings(hwr_scan *scan) {
    const char *path = scan->start;
    return stands_first(scan) && hwr_wording_at(hwr_take(scan, "._-")) > HWR_COMMON
               ? owned(scan, path, true)
               : HWR_LEAK_NONE;
}

hwr_leak_kind hwr_read_path(hwr_scan *scan) {
    char before = hwr_behind(scan, 1), second = hwr_behind(scan, 2);
    bool is_option = second == '-' && !hwr_is_alnum(hwr_behind(scan, 3)); // -I/home
    if ((hwr_is_alnum(before) && !is_option) || hwr_is_one_of(before, "~_-}<\\") ||
        (before == '.' && second != '.') || (before == '/' && second == ':')) {
        return inside_a_word(scan);
    }
    bool is_on_a_drive =
        before == ':' && hwr_is_upper(second) && !hwr_is_alnum(hwr_behind(scan, 3));
    hwr_naming top = hwr_is_one_of(before, "]*.") || is_on_a_drive ? HWR_PROJECTS : HWR_DISKS;
    /*!re2c
    share = "\\"{2} name "$"? "\\" name | "\\"{4} name "$"? "\\"{2} name;
    belongings = "." ("conda" | "local" | "cache") | ("ana" | "mini") "conda" digit?;

    (letter ":" | "~") / slash          { return read_folders(scan, HWR_PROJECTS); }
    "" / ("/" inner | "\\"+ "users")    { return read_folders(scan, top); }
    share / "$"? "\\"                   { return read_share(scan); }
    ("home" | "users") / slash+ folder slash { return without_its_root(scan); }
    "" / name "/" belongings "/"        { return before_belongings(scan); }
    "s3://" name ":" [^\x00- ]+ "@"     { return HWR_LEAK_NONE; }  // a key comes first
    ("s3" | "gs") ":/" / "/"            { return read_bucket(scan); }
    "~" letter [a-z0-9._-]+ alnum       { return after_tilde(scan); }
    ""                                  { return HWR_LEAK_NONE; }
    */
}
