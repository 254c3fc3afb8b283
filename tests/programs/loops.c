// Loops whose kind is known, and branches backwards that make no loop.
#include <stdlib.h>

void scale(float *restrict to, const float *restrict from, int count)
{
    for (int i = 0; i < count * 16; i++) // SCALE
        to[i] = 2.5F * from[i] + 1;
}

double chain(const double *values, int rows, int columns)
{
    double sum = 0;
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++) // CHAIN
            sum = sum * values[row * columns + column] + 1;
    return sum;
}

int straight(int value)
{
    if (__builtin_expect(value < 0, 0))
        value = atoi(getenv("VALUE"));
    if (__builtin_expect(value == 7, 0))
        abort();
    return rand() + value;
}

int main(void)
{
    return 0;
}
