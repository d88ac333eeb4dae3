// What stands between a label and its value.
/*!include:re2c "leak_syntax.re" */

// As in an issue's form.
static hwr_link under_a_heading(const hwr_scan *scan) {
    return hwr_line_has(scan, "###") ? HWR_ASSIGNED : HWR_UNLINKED;
}

// An option's value may be on a command's next line, or next in a list. But in --ipc=host, the
// label is itself a value.
static hwr_link continued(const hwr_scan *scan) {
    return hwr_behind(scan, 1) == '-' ? HWR_SPACED : HWR_UNLINKED;
}

// Windows' prompt ends in the same sign.
static hwr_link in_a_tag(const hwr_scan *scan) {
    return hwr_line_has(scan, "<") ? HWR_ASSIGNED : HWR_UNLINKED;
}

// A condition ends in a colon too.
static hwr_link unless_in_code(const hwr_scan *scan) {
    hwr_scan line = hwr_line_before(scan);
    return hwr_has_word(&line, "if elif while for with") ? HWR_UNLINKED : HWR_ASSIGNED;
}

// As in `db://app:<password>@host`.
static hwr_link unless_in_a_link(const hwr_scan *scan) {
    return hwr_line_has(scan, "://") ? HWR_UNLINKED : HWR_SPACED;
}

hwr_link hwr_read_link(hwr_scan *scan) {
    /*!re2c
    filler = [ \t"'\\|*`>(\]#];
    remark = "."? (" (" letter+ ")" | " [none]" | ": str")?;
    told = (" i " letter+ | " for the " letter+)? " " ("is" | "was") ":"? filler+;
    value = [^\x00- "'\\|*`>(\]#:=];
    no_value = "=" ("\"\"" | "''") " " | [:=] gap "# ";

    break = gap? "\r"? "\n";
    margin = ("> " | ("```" letter*)? break)*;
    colon = (" is" | ["'*]*) ":" "*"*;
    block = ": " [|>] "-"? break gap | " = (" break gap ["'];
    lone_words = alnum+ (" " alnum+)+ line_end;
    next_argument = " \\" break | ["']? break gap? "- " | ["'] "," break;
    compared = "==" | filler* "==" "="? " "* ["'];
    loose = remark (filler+ | filler* [:=] filler* | compared) | told | ["'] ", " ["'];
    lone_word = value ([^\x00- :(]* [^\x00- :($#])? line_end;

    no_value filler* / value                            { return HWR_UNLINKED; }
    remark filler* [:=] filler* / value                 { return HWR_ASSIGNED; }
    remark filler* [:=] " "* ["'] / [:=]                { return HWR_ASSIGNED; }
    ": &" name " " / value                              { return HWR_ASSIGNED; }  // YAML's anchor
    remark filler* ": " / [:=] alnum                    { return HWR_ASSIGNED; }
    (block | break " "+ "value:" filler*) / value       { return HWR_ASSIGNED; }
    colon break margin gap? ["'`]? / lone_word          { return unless_in_code(scan); }
    colon break gap / lone_words                        { return unless_in_code(scan); }
    next_argument gap? ["']? / alnum                    { return continued(scan); }
    break break / lone_word                             { return under_a_heading(scan); }
    ">" / alnum                                         { return in_a_tag(scan); }
    told / alnum                                        { return HWR_TOLD; }
    ("'s " | "\xE6\x98\xAF" " "?) / alnum               { return HWR_TOLD; }  // 是
    [>\]] / "@"                                         { return unless_in_a_link(scan); }
    loose / [^\x00- ]                                   { return HWR_SPACED; }
    ""                                                  { return HWR_UNLINKED; }
    */
}
