/* The hotline command: picks a subcommand, and sees that its output arrived. */
#include "base/error.h"
#include "base/vector.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/suggest.h"

#include <stdio.h>
#include <string.h>

static const struct command {
    const char *name;
    int (*run)(int argc, char **argv);
    const char *job;
} commands[] = {
    {"run", hl_command_run, "profile a command and print its summary"},
    {"report", hl_command_report, "the summary, or a table by function, line, loop, rank, ..."},
    {"tree", hl_command_tree, "the call tree, top-down or bottom-up"},
    {"callers", hl_command_callers, "who calls a function, and what it calls"},
    {"annotate", hl_command_annotate, "a function's source and assembly, with time per line"},
    {"hits", hl_command_hits, "the hits of each sampled instruction"},
    {"diff", hl_command_diff, "what changed between two runs, against the noise"},
    {"where", hl_command_where, "where a running job is now"},
    {"top", hl_command_top, "a live table of a running job's hot lines"},
    {"html", hl_command_html, "one self-contained page"},
    {"export", hl_command_export, "the profile in another viewer's format"},
    {"merge", hl_command_merge, "one profile from many"},
    {"resolve", hl_command_resolve, "add names and lines to raw profiles"},
    {"dump", hl_command_dump, "print the stacks that a signal or a crash recorded"},
};

static void print_help(FILE *stream)
{
    fputs("Usage: hotline COMMAND [OPTION]... [ARGUMENT]...\n\n"
          "Finds the lines where a program or an MPI job spends its time.\n"
          "Start with: hotline run ./app\n\nCommands:\n",
          stream);
    for (size_t i = 0; i < HL_COUNT_OF(commands); i++)
        fprintf(stream, "  %-9s  %s\n", commands[i].name, commands[i].job);
    fputs("\nOptions:\n"
          "  -h, --help     print this help; every command has its own\n"
          "      --version  print the version\n",
          stream);
}

static int refuse(const char *word)
{
    struct hl_suggestion suggestion = {.typed = word};

    for (size_t i = 0; i < HL_COUNT_OF(commands); i++)
        hl_suggestion_consider(&suggestion, commands[i].name);
    hl_suggestion_consider(&suggestion, "--help");
    hl_suggestion_consider(&suggestion, "--version");
    if (suggestion.best)
        hl_say("unknown %s '%s'; did you mean '%s'?", *word == '-' ? "option" : "command", word,
               suggestion.best);
    else if (*word == '-')
        hl_say("unknown option '%s'; see 'hotline --help'", word);
    else
        hl_say("unknown command '%s'; to profile it: hotline run %s", word, word);
    return HL_EXIT_USAGE;
}

static int dispatch(int argc, char **argv)
{
    for (size_t i = 0; i < HL_COUNT_OF(commands); i++)
        if (strcmp(argv[0], commands[i].name) == 0)
            return commands[i].run(argc, argv);
    if (strcmp(argv[0], "help") == 0 && argc > 1)
        return dispatch(2, (char *[]){argv[1], "--help", nullptr});
    if (strcmp(argv[0], "help") == 0 || strcmp(argv[0], "--help") == 0 ||
        strcmp(argv[0], "-h") == 0)
        print_help(stdout);
    else if (strcmp(argv[0], "--version") == 0)
        puts("hotline " HL_VERSION);
    else
        return refuse(argv[0]);
    return HL_EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_help(stderr);
        return HL_EXIT_USAGE;
    }
    return hl_finish_stdout(dispatch(argc - 1, argv + 1));
}
