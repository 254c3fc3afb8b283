/* What a program asks of prctl can make our helpers visible, or our system calls fatal. */
#include "runtime/lifecycle.h"
#include "runtime/sandbox.h"
#include "wrap/wrap.h"

#include <linux/seccomp.h>
#include <stdarg.h>
#include <sys/prctl.h>

WRAP(int, prctl, (int option, ...))
{
    unsigned long arguments[4];
    va_list rest;

    va_start(rest, option);
    for (int i = 0; i < 4; i++)
        arguments[i] = va_arg(rest, unsigned long);
    va_end(rest);
    if (option == PR_SET_CHILD_SUBREAPER && arguments[0])
        hl_process.adopts_orphans = true;
    if (option == PR_SET_SECCOMP && hl_is_our_process() &&
        (arguments[0] == SECCOMP_MODE_STRICT ||
         hl_filter_is_lethal((const struct sock_fprog *)arguments[1])))
        hl_withdraw();
    return REAL(prctl)(option, arguments[0], arguments[1], arguments[2], arguments[3]);
}
