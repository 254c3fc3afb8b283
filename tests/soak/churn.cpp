// usage: churn SECONDS PLUGIN
// Does, all at once, everything that a sampler could catch at a bad moment. Dies of SIGALRM if any
// activity stalls. Built with -DPLUGIN, it is the plugin.
#include "../hosts/host.h"

#ifdef PLUGIN

extern "C" HOT void in_plugin()
{
    SPIN(20000);
}

#else

#include <atomic>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

namespace
{

constexpr int stall_s = 60;
const char *plugin_path;
std::atomic<bool> done;

void start_threads()
{
    std::thread([] { SPIN(50000); }).join();
}

void allocate()
{
    std::vector<std::string> strings;
    for (size_t size = 1; size < 300000; size += size / 8 + 1)
        strings.emplace_back(size, 'x');
}

void load_plugin()
{
    void *plugin = dlopen(plugin_path, RTLD_NOW);
    call_plugin(plugin, "in_plugin");
    MUST(dlclose(plugin));
}

void fork_child()
{
    expect_ending(start_child([]() -> int { _exit(3); }), 3);
    usleep(10000);
}

HOT void throw_from(int depth)
{
    std::string guard(100, 'x');
    if (depth == 0)
        throw std::runtime_error(guard);
    if (depth > 0)
        throw_from(depth - 1);
}

void throw_and_catch()
{
    try {
        throw_from(20);
    } catch (const std::runtime_error &) {
        return;
    }
    CHECK(false, "nothing was thrown");
}

struct Activity {
    void (*step)();
    std::atomic<bool> progressed{false};
    std::thread thread{};
};

} // namespace

int main(int argc, char **argv)
{
    Activity activities[] = {
        {start_threads}, {allocate}, {load_plugin}, {fork_child}, {throw_and_catch}};

    CHECK(argc == 3, "wrong usage");
    plugin_path = argv[2];
    for (Activity &activity : activities)
        activity.thread = std::thread([&activity] {
            for (; !done; activity.progressed = true)
                activity.step();
        });
    for (time_t end = time(nullptr) + atoi(argv[1]); time(nullptr) <= end;) {
        alarm(stall_s);
        for (Activity &activity : activities)
            while (!activity.progressed.exchange(false))
                usleep(10000);
    }
    done = true;
    for (Activity &activity : activities)
        activity.thread.join();
    return ok();
}

#endif
