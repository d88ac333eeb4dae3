#include "present/commands.h"

#include "report/rebuild.h"
#include "json/writer.h"

static void write_field(hwr_writer *writer, const char *key, const hwr_field *field);

static void write_condition(hwr_writer *writer, const char *key, const hwr_condition *condition) {
    hwr_write_open_one_line(writer, key, '{');
    hwr_write_open(writer, "properties", '{');
    hwr_write_open(writer, condition->key, '{');
    hwr_write_strings(writer, "enum", condition->values);
    hwr_write_close(writer, '}');
    hwr_write_close(writer, '}');
    hwr_write_strings(writer, "required", HWR_VALUES(condition->key));
    hwr_write_close(writer, '}');
}

static void write_presence(hwr_writer *writer, const char *key, const hwr_field *member) {
    hwr_write_open_one_line(writer, key, '{');
    hwr_write_strings(writer, "required", HWR_VALUES(member->name));
    hwr_write_close(writer, '}');
}

static bool has_conditions(const hwr_field *object) {
    for (const hwr_field *member = object->members; member->name; member++) {
        if (member->only_if) {
            return true;
        }
    }
    return false;
}

static void write_conditions(hwr_writer *writer, const hwr_field *object) {
    hwr_write_open(writer, "allOf", '[');
    for (const hwr_field *member = object->members; member->name; member++) {
        if (member->only_if) {
            hwr_write_open(writer, NULL, '{');
            write_presence(writer, "if", member);
            write_condition(writer, "then", member->only_if);
            hwr_write_close(writer, '}');
        }
        if (member->needed_if && member->needed_if->key) {
            hwr_write_open(writer, NULL, '{');
            write_condition(writer, "if", member->needed_if);
            write_presence(writer, "then", member);
            hwr_write_close(writer, '}');
        }
    }
    hwr_write_close(writer, ']');
}

static void write_members(hwr_writer *writer, const hwr_field *object) {
    hwr_write_string(writer, "type", "object");
    hwr_write_bool(writer, "additionalProperties", false);
    hwr_write_number(writer, "minProperties", 1);
    hwr_write_open_one_line(writer, "required", '[');
    for (const hwr_field *member = object->members; member->name; member++) {
        if (member->needed_if == &hwr_always) {
            hwr_write_string(writer, NULL, member->name);
        }
    }
    hwr_write_close(writer, ']');
    hwr_write_open(writer, "properties", '{');
    for (const hwr_field *member = object->members; member->name; member++) {
        write_field(writer, member->name, member);
    }
    hwr_write_close(writer, '}');
    if (has_conditions(object)) {
        write_conditions(writer, object);
    }
}

static void write_pattern(hwr_writer *writer, const hwr_shape *shape) {
    hwr_text made = {0};
    if (shape->put_pattern) {
        shape->put_pattern(&made);
    }
    hwr_write_string(writer, "pattern", shape->pattern ? shape->pattern : hwr_text_string(&made));
    writer->text->failed |= made.failed;
    hwr_text_free(&made);
}

static void write_constraints(hwr_writer *writer, const hwr_field *field) {
    const hwr_range *range = &field->range;
    switch (field->kind) {
    case HWR_KIND_BOOLEAN:
        hwr_write_string(writer, "type", "boolean");
        break;
    case HWR_KIND_TRUE:
    case HWR_KIND_FALSE:
        hwr_write_bool(writer, "const", field->kind == HWR_KIND_TRUE);
        break;
    case HWR_KIND_ENUM:
        hwr_write_strings(writer, "enum", field->values);
        break;
    case HWR_KIND_NUMBER:
        // No multipleOf: validators that divide floats would refuse good values such as 0.3.
        hwr_write_string(writer, "type",
                         range->decimals || range->significant_digits ? "number" : "integer");
        hwr_write_number(writer, "minimum", range->min);
        hwr_write_number(writer, "maximum", range->max);
        break;
    case HWR_KIND_TOKEN:
        hwr_write_string(writer, "type", "string");
        write_pattern(writer, field->shape);
        break;
    case HWR_KIND_MODEL_NAME:
        hwr_write_string(writer, "type", "string");
        hwr_write_string(writer, "pattern", "^[A-Za-z0-9][A-Za-z0-9 ()\\[\\]./@:,+™®-]*$");
        hwr_write_number(writer, "maxLength", HWR_MODEL_NAME_MAX_BYTES);
        break;
    case HWR_KIND_OBJECT:
        write_members(writer, field);
        break;
    case HWR_KIND_LIST:
        hwr_write_string(writer, "type", "array");
        hwr_write_number(writer, "minItems", field->min_items);
        hwr_write_number(writer, "maxItems", field->max_items);
        hwr_write_bool(writer, "uniqueItems", field->distinct_items);
        write_field(writer, "items", field->item);
        break;
    }
}

static void write_field(hwr_writer *writer, const char *key, const hwr_field *field) {
    hwr_text expected = {0};
    hwr_field_expectation(field, &expected);
    writer->text->failed |= expected.failed;
    hwr_write_open(writer, key, '{');
    hwr_write_string(writer, "description", field->meaning);
    hwr_write_string(writer, "x-group", hwr_term_name(hwr_group_names, field->group));
    hwr_write_string(writer, "x-expected", hwr_text_string(&expected));
    hwr_write_string(writer, "x-only-where", field->only_if ? field->only_if->in_words : NULL);
    write_constraints(writer, field);
    hwr_write_close(writer, '}');
    hwr_text_free(&expected);
}

// Forbids every field under `field` that needs the opt-in.
static void write_without_opt_in(hwr_writer *writer, const char *key, const hwr_field *field) {
    if (field->group >= HWR_GROUP_HARDWARE) {
        hwr_write_bool(writer, key, false);
    } else if (field->item && field->item->members) {
        hwr_write_open(writer, key, '{');
        write_without_opt_in(writer, "items", field->item);
        hwr_write_close(writer, '}');
    } else if (field->members) {
        hwr_write_open_one_line(writer, key, '{');
        hwr_write_open(writer, "properties", '{');
        for (const hwr_field *member = field->members; member->name; member++) {
            write_without_opt_in(writer, member->name, member);
        }
        hwr_write_close(writer, '}');
        hwr_write_close(writer, '}');
    }
}

void hwr_schema_write(const hwr_format *format, hwr_text *json) {
    hwr_writer writer = hwr_writer_indented(json);
    hwr_write_open(&writer, NULL, '{');
    hwr_write_string(&writer, "$schema", "https://json-schema.org/draft/2020-12/schema");
    hwr_write_string(&writer, "title", format->schema);
    hwr_write_string(&writer, "description", format->root.meaning);
    hwr_write_string(&writer, "$comment",
                     "`hwreport validate` is stricter: it also checks duplicate keys, real dates, "
                     "precision, the shape of a model name and the rules across fields.");
    write_members(&writer, &format->root);
    hwr_write_literal(&writer, "if", "{\"properties\": {\"hardware_opt_in\": {\"const\": false}}}");
    write_without_opt_in(&writer, "then", &format->root);
    hwr_write_close(&writer, '}');
}
