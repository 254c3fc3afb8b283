// Threads, children and plugins in one call each. Include this before any other header.
#ifndef HOST_H
#define HOST_H

#include "burn.h"
#include <dlfcn.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>

// Enough CPU time for some twenty samples.
#define WORK() BURN(0.08)

static inline void *nothing(void *arg) { return arg; }

static inline pthread_t start_thread(void *(*body)(void *), void *arg)
{
    pthread_t thread;
    MUST(pthread_create(&thread, NULL, body, arg));
    return thread;
}

static inline void *join(pthread_t thread)
{
    void *result;
    MUST(pthread_join(thread, &result));
    return result;
}

// The child exits with what BODY returns.
static inline pid_t start_child(int (*body)(void))
{
    pid_t child = fork();
    CHECK(child >= 0, "fork failed: %m");
    if (child == 0)
        exit(body());
    return child;
}

// EXPECTED is an exit status, or the negated number of a signal.
static inline void expect_ending(pid_t child, int expected)
{
    int status;
    CHECK(waitpid(child, &status, 0) == child, "waitpid failed: %m");
    int ending = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
    CHECK(ending == expected, "a child ended with %d, not %d", ending, expected);
}

static inline void set_limit(int resource, rlim_t value)
{
    struct rlimit limit = {value, value};
    MUST(setrlimit(resource, &limit));
}

static inline void handle(int sig, void (*handler)(int), int flags)
{
    struct sigaction action;

    memset(&action, 0, sizeof action);
    action.sa_handler = handler;
    action.sa_flags = flags;
    MUST(sigaction(sig, &action, NULL));
}

static inline void mask_all(int how)
{
    sigset_t all;
    sigfillset(&all);
    MUST(pthread_sigmask(how, &all, NULL));
}

static inline int is_blocked(int sig)
{
    sigset_t mask;
    MUST(pthread_sigmask(SIG_BLOCK, NULL, &mask));
    return sigismember(&mask, sig);
}

static inline void *map_pages(size_t size, int protection)
{
    void *pages = mmap(NULL, size, protection, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(pages != MAP_FAILED, "mmap failed: %m");
    return pages;
}

// PLUGIN is what dlopen returned.
static inline void call_plugin(void *plugin, const char *name)
{
    CHECK(plugin, "dlopen failed: %s", dlerror());
    void (*function)(void) = (void (*)(void))dlsym(plugin, name);
    CHECK(function, "dlsym failed: %s", dlerror());
    function();
}

#endif
