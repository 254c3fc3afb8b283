#include "settings/signal_names.h"

#include <signal.h>

#define NAMED(name) [SIG##name] = #name

static const char names[][7] = {
    NAMED(HUP),    NAMED(INT),   NAMED(QUIT),  NAMED(ILL),  NAMED(TRAP), NAMED(ABRT), NAMED(BUS),
    NAMED(FPE),    NAMED(KILL),  NAMED(USR1),  NAMED(SEGV), NAMED(USR2), NAMED(PIPE), NAMED(ALRM),
    NAMED(TERM),   NAMED(CHLD),  NAMED(CONT),  NAMED(STOP), NAMED(TSTP), NAMED(TTIN), NAMED(TTOU),
    NAMED(URG),    NAMED(XCPU),  NAMED(XFSZ),  NAMED(PROF), NAMED(IO),   NAMED(PWR),  NAMED(SYS),
    NAMED(VTALRM), NAMED(WINCH), NAMED(STKFLT)};

enum { NAME_COUNT = sizeof names / sizeof *names };

const char *hl_signal_name(int signal)
{
    return signal > 0 && signal < NAME_COUNT ? names[signal] : NULL;
}

/* Takes PREFIX, in any case, from the start of WORD. */
static bool take_prefix(struct hl_word *word, const char *prefix)
{
    size_t i = 0;

    for (; prefix[i]; i++)
        if (i == word->length || (word->start[i] | 0x20) != (prefix[i] | 0x20))
            return false;
    *word = (struct hl_word){word->start + i, word->length - i};
    return true;
}

/* Returns -1 unless all of WORD is a small number. */
static int small_number(struct hl_word word)
{
    const char *end = word.start;
    uint64_t number;

    bool is_number = hl_take_number(&end, &number) && end == word.start + word.length;
    return is_number && number < NSIG ? (int)number : -1;
}

static int real_time_signal(struct hl_word rest, int base, int direction)
{
    if (!rest.length)
        return base;
    int offset = take_prefix(&rest, direction > 0 ? "+" : "-") ? small_number(rest) : -1;
    return offset >= 0 && offset <= SIGRTMAX - SIGRTMIN ? base + direction * offset : 0;
}

int hl_parse_signal(struct hl_word word)
{
    int number = small_number(word);

    if (number >= 0)
        return number < NAME_COUNT || number >= SIGRTMIN ? number : 0;
    take_prefix(&word, "SIG");
    if (take_prefix(&word, "RTMIN"))
        return real_time_signal(word, SIGRTMIN, +1);
    if (take_prefix(&word, "RTMAX"))
        return real_time_signal(word, SIGRTMAX, -1);
    for (int signal = 1; signal < NAME_COUNT; signal++) {
        struct hl_word rest = word;
        if (take_prefix(&rest, names[signal]) && !rest.length)
            return signal;
    }
    return 0;
}
