#include "live/survey.h"

#include "base/clock.h"

#include <errno.h>
#include <libiberty/libiberty.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { READ_SIZE = 64 * 1024, READ_TIMEOUT_S = 1 };

static constexpr uint64_t longest_sparing_ns = 500 * HL_NS_PER_MS;

static bool start_listening(struct hl_survey *survey, struct hl_error *error)
{
    struct sockaddr_un address;

    survey->listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (survey->listener < 0 || getrandom(&survey->token, sizeof survey->token, 0) < 0 ||
        bind(survey->listener, &address, hl_request_address(survey->token, &address)) < 0 ||
        listen(survey->listener, SOMAXCONN) < 0)
        return hl_fail(error, "cannot listen for the job's answers: %s", strerror(errno));
    return true;
}

bool hl_survey_open(struct hl_survey *survey, pid_t root, struct hl_error *error)
{
    hl_pids pids = hl_find_job_processes(root);

    if (!pids.count)
        return hl_explain_no_processes(root, error);
    *survey = (struct hl_survey){};
    HL_EACH(pid, pids)
        HL_PUSH(survey->respondents, (struct hl_respondent){.pid = *pid});
    free(pids.at);
    if (start_listening(survey, error))
        return true;
    hl_survey_close(survey);
    return false;
}

void hl_survey_close(struct hl_survey *survey)
{
    hl_survey_forget(survey, UINT64_MAX);
    HL_EACH(respondent, survey->respondents)
        free(respondent->answers.at);
    free(survey->respondents.at);
    close(survey->listener);
}

bool hl_survey_is_current(const struct hl_survey *survey, pid_t root)
{
    hl_pids pids = hl_find_job_processes(root);
    bool is_current = pids.count == survey->respondents.count;

    for (size_t i = 0; is_current && i < pids.count; i++)
        is_current =
            pids.at[i] == survey->respondents.at[i].pid && !survey->respondents.at[i].ended;
    free(pids.at);
    return is_current;
}

static void drop_oldest(struct hl_respondent *respondent, size_t dropped)
{
    struct hl_answer *answers = respondent->answers.at;

    if (!dropped)
        return;
    for (size_t i = 0; i < dropped; i++)
        free((void *)answers[i].image.bytes);
    respondent->answers.count -= dropped;
    memmove(answers, answers + dropped, respondent->answers.count * sizeof *answers);
}

static bool send_request(pid_t pid, pid_t thread, uint64_t value)
{
    siginfo_t info = {.si_signo = SIGPROF, .si_code = SI_QUEUE};

    info.si_pid = getpid();
    info.si_uid = getuid();
    memcpy(&info.si_value, &value, sizeof value);
    return syscall(SYS_rt_tgsigqueueinfo, pid, thread, SIGPROF, &info) == 0;
}

/* A sleeper is woken only if no better thread turns up. */
static bool is_spared(struct hl_respondent *respondent, struct hl_contact contact)
{
    uint64_t now_ns = hl_monotonic_ns();

    if (contact.readiness != HL_READY_ASLEEP || !contact.may_improve ||
        contact.thread == respondent->asked_thread) {
        respondent->spared_since_ns = 0;
        return false;
    }
    if (!respondent->spared_since_ns)
        respondent->spared_since_ns = now_ns;
    return now_ns - respondent->spared_since_ns < longest_sparing_ns;
}

void hl_survey_ask(struct hl_survey *survey, enum hl_request request)
{
    HL_EACH(respondent, survey->respondents) {
        if (respondent->ended)
            continue;
        struct hl_contact contact = hl_contact_in(respondent->pid);
        if (contact.readiness == HL_READY_NEVER) {
            respondent->ended = true;
            respondent->awaited = false;
            drop_oldest(respondent, respondent->answers.count);
        } else if (contact.readiness > HL_READY_LATER && !is_spared(respondent, contact)) {
            respondent->asked_thread = contact.thread;
            respondent->awaited = send_request(respondent->pid, contact.thread,
                                               hl_make_request(request, survey->token));
        }
    }
}

/* Anyone may connect to an abstract socket, so only those who were asked are heard. */
static struct hl_respondent *respondent_on(struct hl_survey *survey, int connection)
{
    struct ucred peer;

    if (getsockopt(connection, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer}) < 0)
        return nullptr;
    HL_EACH(respondent, survey->respondents)
        if (respondent->pid == peer.pid)
            return respondent;
    return nullptr;
}

/* An answer that is empty or was broken off is left out. */
static void read_answer(struct hl_respondent *respondent, int connection)
{
    const struct timeval timeout = {.tv_sec = READ_TIMEOUT_S};
    HL_VECTOR(char) bytes = {};
    ssize_t count;

    setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
    do {
        HL_RESERVE(bytes, bytes.count + READ_SIZE);
        count = TEMP_FAILURE_RETRY(read(connection, bytes.at + bytes.count, READ_SIZE));
        bytes.count += (size_t)HL_MAX(count, 0);
    } while (count > 0);

    const struct hl_header *header = (const void *)bytes.at;
    if (bytes.count >= sizeof *header && header->size <= bytes.count)
        HL_PUSH(
            respondent->answers,
            (struct hl_answer){{"the job's answer", xrealloc(bytes.at, bytes.count), bytes.count},
                               hl_monotonic_ns()});
    else
        free(bytes.at);
    respondent->declined = bytes.count == 0 && count == 0;
    respondent->awaited = false;
}

/* Returns false once the deadline has passed. */
static bool take_answers(struct hl_survey *survey, uint64_t deadline_ns)
{
    uint64_t now_ns = hl_monotonic_ns();
    uint64_t left_ns = deadline_ns > now_ns ? deadline_ns - now_ns : 0;
    struct pollfd listener = {.fd = survey->listener, .events = POLLIN};

    poll(&listener, 1, (int)((left_ns + HL_NS_PER_MS - 1) / HL_NS_PER_MS));
    for (int connection;
         (connection = accept4(survey->listener, nullptr, nullptr, SOCK_CLOEXEC)) >= 0;) {
        struct hl_respondent *respondent = respondent_on(survey, connection);
        if (respondent)
            read_answer(respondent, connection);
        close(connection);
    }
    return hl_monotonic_ns() < deadline_ns;
}

void hl_survey_listen(struct hl_survey *survey, uint64_t deadline_ns)
{
    while (take_answers(survey, deadline_ns))
        continue;
}

static bool awaits_anyone(const struct hl_survey *survey)
{
    HL_EACH(respondent, survey->respondents)
        if (respondent->awaited)
            return true;
    return false;
}

void hl_survey_await(struct hl_survey *survey, uint64_t deadline_ns)
{
    while (awaits_anyone(survey) && take_answers(survey, deadline_ns))
        continue;
}

void hl_survey_forget(struct hl_survey *survey, uint64_t before_ns)
{
    HL_EACH(respondent, survey->respondents) {
        size_t old = 0;
        HL_EACH(answer, respondent->answers)
            old += answer->received_ns < before_ns;
        drop_oldest(respondent, old);
    }
}

void hl_survey_keep_latest(struct hl_survey *survey)
{
    HL_EACH(respondent, survey->respondents)
        if (respondent->answers.count)
            drop_oldest(respondent, respondent->answers.count - 1);
}

const char *hl_excuse_of(const struct hl_respondent *respondent)
{
    switch (hl_process_state(respondent->pid)) {
    case 'T':
        return "is stopped by a signal";
    case 't':
        return "is stopped in a debugger";
    case 'D':
        return "is stuck in the kernel, most likely on a file system";
    default:
        return "does not answer";
    }
}

static void explain_silence(const struct hl_survey *survey, struct hl_error *error)
{
    hl_fail(error, "the job has ended");
    HL_EACH(respondent, survey->respondents)
        if (!respondent->ended)
            hl_fail(error, "process %d %s", respondent->pid, hl_excuse_of(respondent));
}

struct hl_model *hl_survey_load(const struct hl_survey *survey,
                                const struct hl_load_options *options, struct hl_error *error)
{
    HL_VECTOR(struct hl_image) images = {};
    struct hl_symbol_options symbols =
        options->symbols ? *options->symbols : (struct hl_symbol_options){};
    struct hl_load_options named = {options->parts | HL_LOAD_NAMES, options->filters, &symbols};

    HL_EACH(respondent, survey->respondents)
        HL_EACH(answer, respondent->answers) {
            HL_PUSH(images, answer->image);
            symbols.pid = respondent->pid;
        }
    if (!images.count) {
        explain_silence(survey, error);
        return nullptr;
    }
    struct hl_model *model = hl_model_load_images(images.at, images.count, &named, error);
    free(images.at);
    return model;
}
