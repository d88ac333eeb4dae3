#include "cli/arguments.h"

#include "cli/terminal.h"

#include <stdlib.h>
#include <string.h>

bool hwr_usage_error(const hwr_cli_command *command, const char *format, ...) {
    hwr_text message = {0};
    va_list arguments;
    va_start(arguments, format);
    hwr_text_vformat(&message, format, arguments);
    va_end(arguments);
    hwr_say("hwreport: %s\nTry `hwreport %s%s--help`.\n", hwr_text_string(&message),
            command ? command->name : "", command ? " " : "");
    hwr_text_free(&message);
    return false;
}

static bool append(hwr_words *words, const char *word) {
    const char **items =
        (const char **)hwr_array_grow((void *)words->items, words->count, sizeof *items);
    if (!items) {
        return hwr_usage_error(NULL, "there is not enough memory");
    }
    words->items = items;
    items[words->count++] = word;
    return true;
}

// Takes the option at `*at`, and moves `*at` on to its value if that is a word of its own.
static bool take_option(const hwr_cli_command *command, char ***at, const hwr_option *option) {
    const char *word = **at;
    size_t length = strcspn(word, "=");
    while (option->name &&
           (strlen(option->name) != length || strncmp(option->name, word, length) != 0)) {
        option++;
    }
    if (!option->name) {
        return hwr_usage_error(command, "%s has no option %.*s", command->name, (int)length, word);
    }
    if (option->flag) {
        *option->flag = true;
        return !word[length] || hwr_usage_error(command, "%s takes no value", option->name);
    }
    const char *value = word[length] ? word + length + 1 : *++*at;
    if (!value || (!word[length] && strncmp(value, "--", 2) == 0)) {
        return hwr_usage_error(command, "%s needs a value", option->name);
    }
    if (option->values) {
        return append(option->values, value);
    }
    *option->value = value;
    return true;
}

bool hwr_arguments_parse(const hwr_cli_command *command, char **arguments,
                         const hwr_option *options, hwr_words *operands, size_t min_operands,
                         size_t max_operands) {
    bool options_ended = false;
    *operands = (hwr_words){(const char **)arguments};
    for (char **at = arguments; *at; at++) {
        if (!options_ended && strcmp(*at, "--") == 0) {
            options_ended = true;
        } else if (!options_ended && (*at)[0] == '-' && (*at)[1]) {
            if (!take_option(command, &at, options)) {
                return false;
            }
        } else if (operands->count == max_operands) {
            return hwr_usage_error(command, "%s was given one argument too many: %s", command->name,
                                   *at);
        } else {
            arguments[operands->count++] = *at;
        }
    }
    return operands->count >= min_operands ||
           hwr_usage_error(command, "%s needs %s: a file, or - for standard input", command->name,
                           min_operands > 1 ? "more inputs" : "an input");
}

bool hwr_parse_whole(const char *text, size_t min, size_t max, size_t *number) {
    *number = strtoul(text, NULL, 10);
    return *text && !text[strspn(text, "0123456789")] && *number >= min && *number <= max;
}

bool hwr_parse_positive(const char *text, double max, double *number) {
    char *end = NULL;
    *number = strtod(text, &end);
    return !*end && !text[strspn(text, "0123456789.eE+-")] && *number > 0 && *number <= max;
}
