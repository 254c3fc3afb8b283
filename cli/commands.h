/* The commands, one to a file. ARGV[0] is the command's name; the result is the exit status. */
#ifndef HL_CLI_COMMANDS_H
#define HL_CLI_COMMANDS_H

enum { HL_EXIT_SUCCESS, HL_EXIT_FAILURE, HL_EXIT_USAGE };

int hl_command_run(int argc, char **argv);
int hl_command_report(int argc, char **argv);
int hl_command_tree(int argc, char **argv);
int hl_command_callers(int argc, char **argv);
int hl_command_annotate(int argc, char **argv);
int hl_command_hits(int argc, char **argv);
int hl_command_diff(int argc, char **argv);
int hl_command_where(int argc, char **argv);
int hl_command_top(int argc, char **argv);
int hl_command_html(int argc, char **argv);
int hl_command_export(int argc, char **argv);
int hl_command_merge(int argc, char **argv);
int hl_command_resolve(int argc, char **argv);
int hl_command_dump(int argc, char **argv);

#endif
