// Two threads throw exceptions through deep stacks, so the runtime's unwinder is often busy.
// A profiler must not deadlock with that unwinder or disturb which destructors and handlers run.
// build: g++ -O2 -g -pthread $SRC -o $OUT
// exit: 0
// hot: between_throws
#include "burn.h"
#include <stdexcept>
#include <thread>

namespace
{

constexpr int depth = 20;
thread_local long destroyed;

struct Guard {
    ~Guard() { destroyed++; }
};

HOT void descend(int levels)
{
    Guard guard;
    if (levels == 1)
        throw std::runtime_error("bottom");
    if (levels > 1)
        descend(levels - 1);
}

void throw_for(long long ns)
{
    for (long long end = thread_cpu_ns() + ns; thread_cpu_ns() < end;) {
        destroyed = 0;
        try {
            descend(depth);
            CHECK(false, "nothing was thrown");
        } catch (const std::runtime_error &e) {
            CHECK(!strcmp(e.what(), "bottom"), "caught the wrong exception");
        }
        CHECK(destroyed == depth, "%ld of %d destructors ran", destroyed, depth);
    }
}

} // namespace

extern "C" HOT void between_throws() { BURN(0.0073); }

int main()
{
    auto work = [] {
        for (int i = 0; i < 24; i++) {
            throw_for(6000000);
            between_throws();
        }
    };
    std::thread other(work);
    work();
    other.join();
    return ok();
}
