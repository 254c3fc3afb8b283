/* Something to profile: it multiplies two matrices, and reads one of them against the grain. */
#include <stdio.h>

enum { N = 601, ROUNDS = 4 };

static double left[N][N], right[N][N], result[N][N];

static void fill(double matrix[N][N], int seed)
{
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            matrix[i][j] = (i * seed + j) % 7;
}

void multiply(double product[N][N], double a[N][N], double b[N][N])
{
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++)
            for (int k = 0; k < N; k++)
                product[i][j] += a[i][k] * b[k][j];
}

int main(void)
{
    for (int round = 1; round <= ROUNDS; round++) {
        fill(left, round);
        fill(right, round + 1);
        multiply(result, left, right);
    }
    printf("corner: %g\n", result[N - 1][N - 1]);
    return 0;
}
