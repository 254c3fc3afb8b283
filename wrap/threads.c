/* Every way in which a program's code comes to run on a new thread. */
#include "runtime/lifecycle.h"
#include "runtime/signals/mask.h"
#include "wrap/wrap.h"

#include <mqueue.h>
#include <pthread.h>
#include <threads.h>

static struct hl_thread *prepare(void *(*run)(void *), void *argument, const pthread_attr_t *given)
{
    struct hl_thread_start start = {.run = run, .argument = argument};
    pthread_attr_t defaults;

    hl_start_if_needed();
    start.hidden_mask = hl_mask_hidden();
    if (!given)
        pthread_attr_init(&defaults);
    pthread_attr_getstacksize(given ? given : &defaults, &start.stack_size);
    return hl_prepare_thread(start);
}

/* A C11 thread's int comes back in the same register. */
static HL_WRAPPER_CODE void *run_thread(void *thread)
{
    struct hl_thread *self = thread;

    hl_begin_thread(self);
    return self->start.run(self->start.argument);
}

WRAP(int, pthread_create,
     (pthread_t * id, const pthread_attr_t *attributes, void *(*run)(void *), void *argument))
{
    struct hl_thread *thread = prepare(run, argument, attributes);

    if (!thread)
        return REAL(pthread_create)(id, attributes, run, argument);
    int result = REAL(pthread_create)(id, attributes, run_thread, thread);
    if (result != 0)
        hl_thread_release(thread);
    return result;
}

WRAP(int, thrd_create, (thrd_t * id, void *(*run)(void *), void *argument))
{
    struct hl_thread *thread = prepare(run, argument, NULL);

    if (!thread)
        return REAL(thrd_create)(id, run, argument);
    int result = REAL(thrd_create)(id, run_thread, thread);
    if (result != thrd_success)
        hl_thread_release(thread);
    return result;
}

/* A notification's value is the program's, so each distinct callback gets a relay of its own. */
typedef void callback(union sigval value);

/* clang-format off */
#define EACH_RELAY(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11) X(12) X(13) X(14) X(15)
/* clang-format on */
#define DEFINE_RELAY(number)                                                                       \
    static HL_WRAPPER_CODE void relay_##number(union sigval value)                                 \
    {                                                                                              \
        hl_adopt_thread();                                                                         \
        callbacks[number](value);                                                                  \
    }
#define NAME_RELAY(number) relay_##number,

enum { RELAY_COUNT = 16 };

static callback *_Atomic callbacks[RELAY_COUNT];
EACH_RELAY(DEFINE_RELAY)
static callback *const relays[RELAY_COUNT] = {EACH_RELAY(NAME_RELAY)};

static const struct sigevent *with_relay(const struct sigevent *event, struct sigevent *copy)
{
    if (!event || event->sigev_notify != SIGEV_THREAD || !hl_is_active())
        return event;
    for (int i = 0; i < RELAY_COUNT; i++) {
        callback *found = NULL;
        if (atomic_compare_exchange_strong(&callbacks[i], &found, event->sigev_notify_function) ||
            found == event->sigev_notify_function) {
            *copy = *event;
            copy->sigev_notify_function = relays[i];
            return copy;
        }
    }
    return event;
}

WRAP(int, timer_create, (clockid_t clock, const struct sigevent *event, timer_t *timer))
{
    struct sigevent copy;

    return REAL(timer_create)(clock, with_relay(event, &copy), timer);
}

WRAP(int, mq_notify, (mqd_t queue, const struct sigevent *event))
{
    struct sigevent copy;

    return REAL(mq_notify)(queue, with_relay(event, &copy));
}

#ifdef HL_STATIC
/* libgfortran and libstdc++ take a linked pthread_key_create, which we bring in, to mean that the
 * rest is there too, and would call their null weak references. */
#define KEEP(name) (void (*)(void)) pthread_##name
static void (*const kept[])(void) __attribute__((used)) = {
    KEEP(cond_broadcast), KEEP(cond_destroy),  KEEP(cond_init),     KEEP(cond_signal),
    KEEP(cond_timedwait), KEEP(cond_wait),     KEEP(detach),        KEEP(getspecific),
    KEEP(join),           KEEP(key_delete),    KEEP(mutex_destroy), KEEP(mutex_init),
    KEEP(mutex_lock),     KEEP(mutex_trylock), KEEP(mutex_unlock),  KEEP(once)};
#endif
