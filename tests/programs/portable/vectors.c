// Spends its time in one loop that compilers vectorise.
#include "../burn.h"

enum { COUNT = 4096 };

HOT void scale(float *restrict to, const float *restrict from, int count)
{
    for (int i = 0; i < count; i++)
        to[i] += 2 * from[i];
}

int main(void)
{
    static float to[COUNT], from[COUNT];

    for (long long end = thread_cpu_ns() + 150000000; thread_cpu_ns() < end;)
        scale(to, from, COUNT);
    return 0;
}
