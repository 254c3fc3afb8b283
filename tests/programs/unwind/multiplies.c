/* Spends its time in OpenBLAS's hand-written kernels. */
enum { N = 300 };

void dgemm_(const char *, const char *, const int *, const int *, const int *, const double *,
            const double *, const int *, const double *, const int *, const double *, double *,
            const int *);

int main(void)
{
    static double a[N * N], b[N * N], c[N * N];
    const double one = 1;
    const int n = N;

    for (int i = 0; i < 150; i++)
        dgemm_("N", "T", &n, &n, &n, &one, a, &n, b, &n, &one, c, &n);
    return 0;
}
