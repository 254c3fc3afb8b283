// Spreads about a second of work evenly over all the units that were linked in.
#include <chrono>
#include <cstdio>
#include <vector>

static std::vector<long (*)(int)> &units()
{
    static std::vector<long (*)(int)> all;
    return all;
}

void add_unit(long (*work)(int size))
{
    units().push_back(work);
}

int main()
{
    auto start = std::chrono::steady_clock::now();
    long sum = 0;
    for (size_t i = 0; i < 1000; i++)
        sum += units()[i % units().size()](500);
    std::chrono::duration<double> loop = std::chrono::steady_clock::now() - start;
    std::printf("Loop time of %f for a sum of %ld\n", loop.count(), sum);
}
