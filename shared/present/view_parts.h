// The parts of the page's view.
#pragma once

#include "assess/redaction.h"
#include "present/commands.h"
#include "json/writer.h"

// Takes `text`.
void hwr_view_write_text(hwr_writer *writer, const char *key, hwr_text *text);

void hwr_view_write_place(hwr_writer *writer, const hwr_review *review, hwr_origin origin,
                          hwr_place place, size_t column);

// The checks on the input, and the private data in it. `entry` may be NULL.
void hwr_view_write_checks(hwr_writer *writer, const hwr_review *review, const hwr_entry *entry);

// The groups and fields with their switches, and what else the choices removed.
void hwr_view_write_switches(hwr_writer *writer, const hwr_report *report, const hwr_drops *chosen,
                             const hwr_redaction *redaction);
