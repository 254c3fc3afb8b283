#include "runtime/dump/dump.h"

bool hl_dump_print(enum hl_dump_detail detail, const ucontext_t *context)
{
    (void)detail, (void)context;
    return true;
}

bool hl_dump_answer(const siginfo_t *info, const ucontext_t *context)
{
    (void)info, (void)context;
    return false;
}

void hl_dump_crash(const siginfo_t *cause, const ucontext_t *context)
{
    (void)cause, (void)context;
}

void hl_dump_after_fork(void) {}
