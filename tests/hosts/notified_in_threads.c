// Works in the threads that libc starts to announce a message and a finished read.
// A profiler must find the first, and must not change the request to find the second.
// build: gcc -O2 -g -pthread $SRC -o $OUT -lrt
// exit: 0
// hot: on_message
// not: emulated (qemu lacks mq_notify)
#include "host.h"
#include <aio.h>
#include <mqueue.h>
#include <semaphore.h>

static sem_t notified;

HOT void on_message(union sigval value)
{
    WORK();
    MUST(sem_post(value.sival_ptr));
}

HOT void on_read(union sigval value)
{
    WORK();
    MUST(sem_post(value.sival_ptr));
}

int main(void)
{
    struct sigevent event = {.sigev_notify = SIGEV_THREAD,
                             .sigev_notify_function = on_message,
                             .sigev_value.sival_ptr = &notified};
    char name[32], byte;

    MUST(sem_init(&notified, 0, 0));
    snprintf(name, sizeof name, "/hotline-test-%d", getpid());
    mqd_t queue = mq_open(name, O_RDWR | O_CREAT, 0600, NULL);
    MUST(mq_unlink(name));
    MUST(mq_notify(queue, &event));
    MUST(mq_send(queue, "x", 1, 0));
    MUST(sem_wait(&notified));

    event.sigev_notify_function = on_read;
    struct aiocb request = {.aio_fildes = open("/dev/zero", O_RDONLY),
                            .aio_buf = &byte,
                            .aio_nbytes = 1,
                            .aio_sigevent = event};
    MUST(aio_read(&request));
    MUST(sem_wait(&notified));
    CHECK(request.aio_sigevent.sigev_notify_function == on_read, "the request was changed");
    return ok();
}
