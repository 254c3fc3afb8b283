// Spreads about a second of work evenly over all the units that were linked in.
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
    long sum = 0;
    for (size_t i = 0; i < 1000; i++)
        sum += units()[i % units().size()](500);
    std::printf("%ld\n", sum);
}
