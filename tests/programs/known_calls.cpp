// Spends known times in known places. The argument is the seconds in relax(), 0.3 by default.
// A comment in capitals marks each line that a test looks for.
#include "burn.h"
#include <map>
#include <string>

namespace physics
{
template <typename Cells> struct Grid {
    HOT static void relax(double seconds, const Cells &)
    {
        BURN(seconds); // RELAX
    }
};
} // namespace physics

static inline __attribute__((always_inline)) void inlined_step()
{
    BURN(0.1); // STEP
}

HOT int descend(int levels)
{
    if (levels)
        levels = descend(levels - 1); // RECURSION
    else
        inlined_step();
    __asm__ volatile("" : "+r"(levels));
    return levels;
}

int main(int argc, char **argv)
{
    std::map<std::string, std::map<long, std::string>> cells;

    physics::Grid<decltype(cells)>::relax(argc > 1 ? atof(argv[1]) : 0.3, cells); // CALL_RELAX
    descend(20);
    return 0;
}
