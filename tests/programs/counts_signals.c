// Notes in the file heard.RANK each SIGHUP, SIGINT and SIGUSR1 that it gets, as H, I and U, and
// ends once there is a file called `stop`. With an argument it leaves SIGUSR1 alone.
#include "burn.h"

#include <fcntl.h>
#include <signal.h>

static int heard;

static void note(int number)
{
    if (write(heard, number == SIGHUP ? "H" : number == SIGINT ? "I" : "U", 1) != 1)
        _exit(1);
}

int main(int argc, char **argv)
{
    const char *rank = getenv("OMPI_COMM_WORLD_RANK");
    char name[32];

    (void)argv;
    if (!rank)
        rank = getenv("PMI_RANK");
    signal(SIGHUP, note);
    signal(SIGINT, note);
    if (argc == 1)
        signal(SIGUSR1, note);
    BURN(0.03);
    snprintf(name, sizeof name, "heard.%s", rank ? rank : "0");
    heard = open(name, O_WRONLY | O_CREAT | O_APPEND, 0600);
    while (access("stop", F_OK) != 0)
        usleep(5000);
    return ok();
}
