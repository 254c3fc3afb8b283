#include "live/watcher.h"

pid_t hl_watcher_start(pid_t root, double seconds)
{
    (void)root, (void)seconds;
    return -1;
}

void hl_watcher_stop(pid_t watcher)
{
    (void)watcher;
}
