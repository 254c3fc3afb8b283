/* Something to profile: it multiplies two matrices, and reads one of them against the grain. */
#include <stdio.h>

enum { N = 601, ROUNDS = 4 };

static double a[N][N], b[N][N], product[N][N];

static void fill(double matrix[N][N], int seed)
{
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            matrix[i][j] = (i * seed + j) % 7;
}

static void multiply(void)
{
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            for (int k = 0; k < N; k++)
                product[i][j] += a[i][k] * b[k][j];
}

int main(void)
{
    for (int round = 1; round <= ROUNDS; round++) {
        fill(a, round);
        fill(b, round + 1);
        multiply();
    }
    printf("corner: %g\n", product[N - 1][N - 1]);
    return 0;
}
