#include "cli/options.h"

#include "cli/output.h"
#include "cli/suggest.h"
#include "views/terminal.h"

#include <getopt.h>
#include <libiberty/libiberty.h>
#include <string.h>

typedef HL_VECTOR(struct hl_option) option_list;

/* getopt_long's code for an option without a letter is this plus its position. */
enum { FIRST_LONG_CODE = 256 };
enum { HELP_COLUMN = 28, HELP_WIDTH = 80 };

static const char *command_name;

void hl_usage_error(const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    char *text = xvasprintf(format, arguments);
    va_end(arguments);
    hl_say("%s", text);
    free(text);
    fprintf(stderr, "Try 'hotline %s --help'.\n", command_name);
    exit(HL_EXIT_USAGE);
}

static void print_option(struct hl_terminal *out, const struct hl_option *option)
{
    if (option->letter)
        hl_print(out, HL_PLAIN, "  -%c,", option->letter);
    hl_move_to(out, 6);
    hl_print(out, HL_PLAIN, "--%s", option->name);
    if (option->value)
        hl_print(out, HL_PLAIN, " %s", option->value);
    if (out->column + 2 > HELP_COLUMN)
        hl_end_line(out);
    hl_move_to(out, HELP_COLUMN);
    hl_print_wrapped(out, HL_PLAIN, "%s", option->help);
}

[[noreturn]] static void print_help(const struct hl_usage *usage, const option_list *options)
{
    struct hl_terminal out = hl_terminal_on(stdout);

    out.width = HL_MIN(out.width, HELP_WIDTH);
    printf("Usage: hotline %s [OPTION]... %s\n\n", command_name, usage->operands);
    for (const char *text = usage->description; *text;) {
        size_t length = strcspn(text, "\n");
        hl_print_wrapped(&out, HL_PLAIN, "%.*s", (int)length, text);
        hl_end_line(&out);
        text += length + strspn(text + length, "\n");
    }
    puts("Options:");
    HL_EACH(option, *options)
        print_option(&out, option);
    exit(hl_finish_stdout(HL_EXIT_SUCCESS));
}

static int code_of(const option_list *options, const struct hl_option *option)
{
    return option->letter ? option->letter : FIRST_LONG_CODE + (int)(option - options->at);
}

static const struct hl_option *option_with_code(const option_list *options, int code)
{
    HL_EACH(option, *options)
        if (code_of(options, option) == code)
            return option;
    return nullptr;
}

/* WORD is the argument that getopt_long has just passed; optopt says more about it. */
[[noreturn]] static void refuse_option(const option_list *options, const char *word)
{
    const struct hl_option *known = option_with_code(options, optopt);

    if (known && known->value)
        hl_usage_error("--%s needs a value: %s", known->name, known->value);
    if (known)
        hl_usage_error("--%s takes no value", known->name);
    if (optopt)
        hl_usage_error("unknown option '-%c'", optopt);

    char *name = xstrndup(word + 2, strcspn(word + 2, "="));
    struct hl_suggestion suggestion = {.typed = name};
    HL_EACH(option, *options)
        hl_suggestion_consider(&suggestion, option->name);
    if (suggestion.best)
        hl_usage_error("unknown option '--%s'; did you mean '--%s'?", name, suggestion.best);
    hl_usage_error("unknown option '--%s'", name);
}

static option_list gather_options(const struct hl_usage *usage)
{
    const struct hl_option *tables[] = {usage->options, usage->shared};
    option_list options = {};

    for (size_t i = 0; i < HL_COUNT_OF(tables); i++)
        for (const struct hl_option *option = tables[i]; option && option->name; option++)
            HL_PUSH(options, *option);
    HL_PUSH(options, (struct hl_option){.name = "help", .letter = 'h', .help = "print this help"});
    return options;
}

struct hl_operands hl_parse_options(int argc, char **argv, const struct hl_usage *usage)
{
    option_list options = gather_options(usage);
    struct option *names = xcalloc(options.count + 1, sizeof *names);
    char *letters = xcalloc(2 * options.count + 2, 1), *end = letters;

    if (usage->ends_at_operand)
        *end++ = '+';
    HL_EACH(option, options) {
        names[option - options.at] =
            (struct option){option->name, option->value ? required_argument : no_argument, nullptr,
                            code_of(&options, option)};
        if (option->letter)
            end += sprintf(end, "%c%s", option->letter, option->value ? ":" : "");
    }

    command_name = argv[0];
    opterr = 0;
    for (int code; (code = getopt_long(argc, argv, letters, names, nullptr)) != -1;) {
        const struct hl_option *option = option_with_code(&options, code);
        struct hl_error error;

        if (!option)
            refuse_option(&options, argv[optind - 1]);
        if (!option->take)
            print_help(usage, &options);
        if (!option->take(option, optarg, &error))
            hl_usage_error("--%s: %s", option->name, error.text);
    }
    free(letters);
    free(names);
    free(options.at);
    return (struct hl_operands){argv + optind, (size_t)(argc - optind)};
}
