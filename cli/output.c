#include "cli/output.h"

#include "base/error.h"
#include "cli/commands.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

int hl_finish_stdout(int status)
{
    if ((fflush(stdout) == 0 && !ferror(stdout)) || errno == EPIPE || status != HL_EXIT_SUCCESS)
        return status;
    hl_say("cannot write the output: %s", strerror(errno));
    return HL_EXIT_FAILURE;
}
