/* A command's options, as a table. The table gives the parser, --help, and through --help the
 * manual page and the shell's completion.
 *
 *     bool all = false;
 *     const struct hl_option options[] = {
 *         {"all", 'a', nullptr, "list unsampled instructions too", hl_take_flag, &all},
 *         {},
 *     };
 *     struct hl_operands paths = hl_parse_options(argc, argv, &(struct hl_usage){
 *         .operands = "[PATH]...", .description = "Prints ...", .options = options});
 */
#ifndef HL_CLI_OPTIONS_H
#define HL_CLI_OPTIONS_H

#include "base/error.h"
#include "base/vector.h"
#include "cli/commands.h"

struct hl_option;

/* Stores TEXT (nullptr for a flag) in the option's target, or says what is wrong with it. The
 * option's name is added to the message. */
typedef bool hl_option_taker(const struct hl_option *option, const char *text,
                             struct hl_error *error);

struct hl_option {
    const char *name; /* without dashes; nullptr ends a table */
    char letter;      /* or 0 */
    const char
        *value; /* nullptr for a flag. "FILE" and "DIR" complete as paths, "a|b" as choices. */
    const char *help; /* a phrase in lower case; it is wrapped */
    hl_option_taker *take;
    void *target;
};

/* By the type of their target: */
hl_option_taker hl_take_flag;     /* bool */
hl_option_taker hl_take_text;     /* const char *, not empty */
hl_option_taker hl_take_choice;   /* int or an enum: the word's position in the option's value */
hl_option_taker hl_take_count;    /* size_t */
hl_option_taker hl_take_duration; /* uint64_t nanoseconds: "1.5", "200ms", "2:30" */
hl_option_taker hl_take_percent;  /* double: "5" and "5%" give 0.05 */

struct hl_usage {
    const char *operands;            /* as in "FUNCTION [PATH]..." */
    const char *description;         /* sentences; wrapped, and "\n" starts a paragraph */
    const struct hl_option *options; /* may be nullptr */
    const struct hl_option *shared;  /* a second table, listed after the first; may be nullptr */
    bool ends_at_operand;            /* what follows the first operand is another program's */
};

struct hl_operands {
    char **at; /* into ARGV, so a nullptr follows the last */
    size_t count;
};

/* Does not return after --help or wrong usage. */
struct hl_operands hl_parse_options(int argc, char **argv, const struct hl_usage *usage);

/* Says what is wrong, points to the help of the command being run, and exits. */
[[gnu::format(printf, 1, 2)]] [[noreturn]] void hl_usage_error(const char *format, ...);

#endif
