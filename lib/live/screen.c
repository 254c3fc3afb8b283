#include "live/screen.h"

#include "base/clock.h"
#include "base/vector.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

enum { USUAL_HEIGHT = 24, SCREENFUL_BYTES = 64 * 1024 };

static struct termios usual_mode;
static bool reads_keys;
static volatile sig_atomic_t is_interrupted;

static void note_interruption(int)
{
    is_interrupted = true;
}

void hl_screen_open(void)
{
    static const int endings[] = {SIGINT, SIGTERM, SIGQUIT};
    static char buffer[SCREENFUL_BYTES]; /* a table in one write does not flicker */

    setvbuf(stdout, buffer, _IOFBF, sizeof buffer);
    reads_keys = isatty(STDOUT_FILENO) && tcgetpgrp(STDIN_FILENO) == getpgrp() &&
                 tcgetattr(STDIN_FILENO, &usual_mode) == 0;
    if (!reads_keys)
        return;
    for (size_t i = 0; i < HL_COUNT_OF(endings); i++)
        sigaction(endings[i], &(struct sigaction){.sa_handler = note_interruption}, nullptr);
    struct termios by_key = usual_mode;
    by_key.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    tcsetattr(STDIN_FILENO, TCSANOW, &by_key);
}

void hl_screen_close(void)
{
    if (reads_keys)
        tcsetattr(STDIN_FILENO, TCSANOW, &usual_mode);
}

size_t hl_screen_height(void)
{
    struct winsize size;

    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0)
        return 0;
    return size.ws_row ? size.ws_row : USUAL_HEIGHT;
}

void hl_screen_clear(void)
{
    if (isatty(STDOUT_FILENO))
        fputs("\033[H\033[J", stdout);
}

bool hl_screen_pause(uint64_t nanoseconds)
{
    struct pollfd keys = {.fd = reads_keys ? STDIN_FILENO : -1, .events = POLLIN};
    char key = 'q';

    if (fflush(stdout) != 0 || is_interrupted)
        return false;
    if (poll(&keys, 1, (int)HL_MIN(nanoseconds / HL_NS_PER_MS, INT32_MAX)) <= 0)
        return !is_interrupted;
    return read(STDIN_FILENO, &key, 1) == 1 && key != 'q' && key != 'Q';
}
