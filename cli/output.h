/* Where a command's output goes. */
#ifndef HL_CLI_OUTPUT_H
#define HL_CLI_OUTPUT_H

/* Returns STATUS, or says why stdout could not be written and returns a failure. A reader that
 * went away, like `head`, is no failure. main() calls this after every command. */
int hl_finish_stdout(int status);

#endif
