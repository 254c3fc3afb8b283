// Works in a static object's constructor and a thread_local's destructor, and throws through main.
// A profiler must leave std::terminate to do its work, with its own frames in the way.
// build: g++ -O2 -g -pthread $SRC -o $OUT
// exit: 134
// hot: constructing destructing
// says: terminate called
#include "host.h"
#include <future>
#include <stdexcept>

HOT void constructing() { WORK(); }
HOT void destructing() { WORK(); }

static struct Early {
    Early() { constructing(); }
} early;

struct Late {
    ~Late() { destructing(); }
};

// NOLINTNEXTLINE(bugprone-exception-escape)
int main()
{
    set_limit(RLIMIT_CORE, 0);
    std::async(std::launch::async, [] { thread_local Late late; }).get();
    ok();
    throw std::runtime_error("uncaught");
}
