// The body of the hosts that differ only in how they are built.
#include "host.h"

HOT void *in_a_thread(void *arg)
{
    WORK();
    return arg;
}

HOT void in_main(void) { WORK(); }

int main(void)
{
    join(start_thread(in_a_thread, NULL));
    in_main();
    return ok();
}
