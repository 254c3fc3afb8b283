// Two OpenMP threads spend their time in inner(), which outer() calls. It is valid C and C++.
#include "../burn.h"

HOT void inner(void)
{
    BURN(0.06); // HOT
}

HOT void outer(void)
{
    inner();
    __asm__ volatile("");
}

int main(void)
{
#pragma omp parallel num_threads(2)
    outer();
    return 0;
}
