#include "live/watcher.h"

#include "base/clock.h"
#include "base/figures.h"
#include "live/where.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* The window of the latest looks slides on by a quarter at a time. */
enum { LOOKS_PER_STEP = 8, STEPS_PER_WINDOW = 4 };

static constexpr uint64_t shortest_window_ns = 400 * HL_NS_PER_MS;

/* In one write, as the job shares stderr. */
static void announce(const struct hl_judgement *judgement, uint64_t window_ns)
{
    struct hl_terminal out = hl_terminal_on(stderr);
    char *text = nullptr;
    size_t size = 0;

    out.stream = open_memstream(&text, &size);
    if (!out.stream)
        return;
    hl_print(&out, HL_BOLD, "hotline: %s for %s, and is left running\n",
             judgement->verdict.kind == HL_VERDICT_HELD_UP ? "the job has been held up"
                                                           : "the job has been stuck",
             hl_show_seconds((double)window_ns / HL_NS_PER_S).text);
    hl_print_scene(&out, &judgement->scene, &judgement->verdict, HL_SCENE_LIVE);
    fclose(out.stream);
    fwrite(text, 1, size, stderr);
    free(text);
}

/* ANNOUNCED is the gravest verdict that was printed since the job last moved. */
static void judge_window(const struct hl_survey *survey, uint64_t window_ns,
                         enum hl_verdict_kind *announced)
{
    struct hl_judgement judgement;
    struct hl_error error;

    if (!hl_judge_survey(&judgement, survey, &(struct hl_load_options){}, &error))
        return;
    enum hl_verdict_kind kind = judgement.verdict.kind;
    if (kind >= HL_VERDICT_HELD_UP && kind > *announced)
        announce(&judgement, window_ns);
    if (kind == HL_VERDICT_PROGRESS || kind > *announced)
        *announced = kind;
    hl_judgement_free(&judgement);
}

/* Returns when a process has started or ended, which is progress too. */
static void watch_processes(struct hl_survey *survey, pid_t root, uint64_t window_ns)
{
    uint64_t interval_ns = window_ns / (LOOKS_PER_STEP * STEPS_PER_WINDOW);
    enum hl_verdict_kind announced = HL_VERDICT_PROGRESS;

    for (uint64_t steps = 1;; steps++) {
        for (int look = 0; look < LOOKS_PER_STEP; look++) {
            hl_survey_ask(survey, HL_REQUEST_SNAPSHOT);
            hl_survey_listen(survey, hl_monotonic_ns() + interval_ns);
        }
        if (!hl_survey_is_current(survey, root))
            return;
        if (steps < STEPS_PER_WINDOW)
            continue;
        hl_survey_forget(survey, hl_monotonic_ns() - window_ns - 2 * interval_ns);
        judge_window(survey, window_ns, &announced);
    }
}

[[noreturn]] static void watch(pid_t root, uint64_t window_ns)
{
    struct hl_survey survey;
    struct hl_error error;

    for (;;) {
        /* Not at once: a process that is new may be about to exec. */
        usleep((useconds_t)(HL_MIN(window_ns / STEPS_PER_WINDOW, HL_NS_PER_S / 2) / HL_NS_PER_US));
        if (hl_survey_open(&survey, root, &error)) {
            watch_processes(&survey, root, window_ns);
            hl_survey_close(&survey);
        }
    }
}

pid_t hl_watcher_start(pid_t root, double seconds)
{
    pid_t parent = getpid();
    sigset_t all, usual;

    sigfillset(&all);
    sigprocmask(SIG_SETMASK, &all, &usual);
    fflush(nullptr);
    pid_t watcher = fork();
    if (watcher != 0) {
        sigprocmask(SIG_SETMASK, &usual, nullptr);
        return watcher;
    }
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)
        _exit(0);
    watch(root, HL_MAX((uint64_t)(seconds * HL_NS_PER_S), shortest_window_ns));
}

void hl_watcher_stop(pid_t watcher)
{
    if (watcher <= 0)
        return;
    kill(watcher, SIGKILL);
    TEMP_FAILURE_RETRY(waitpid(watcher, nullptr, 0));
}
