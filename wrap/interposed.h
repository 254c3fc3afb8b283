/* The functions of libc that are interposed. The flag files are generated from this list. */
#ifndef HL_WRAP_INTERPOSED_H
#define HL_WRAP_INTERPOSED_H

/* clang-format off */
#define HL_INTERPOSED(X) \
    X(pthread_create) X(thrd_create) X(timer_create) X(mq_notify) \
    X(_exit) X(_Exit) X(daemon) X(dlclose) X(fpathconf) X(getenv) X(prctl) X(__monstartup) \
    X(execve) X(execv) X(execvp) X(execvpe) X(execl) X(execle) X(execlp) X(fexecve) \
    X(posix_spawn) X(posix_spawnp) X(system) X(popen) \
    X(sigaction) X(signal) X(ssignal) X(sysv_signal) X(__sysv_signal) X(sigset) X(siginterrupt) \
    X(sigignore) X(sigprocmask) X(pthread_sigmask) X(sigaltstack) \
    X(sigwait) X(sigwaitinfo) X(sigtimedwait) X(sigsuspend) X(pause) \
    X(sleep) X(usleep) X(nanosleep) X(clock_nanosleep) X(thrd_sleep) X(sem_timedwait) \
    X(sem_clockwait) \
    X(poll) X(__poll_chk) X(ppoll) X(select) X(pselect) X(epoll_wait) X(epoll_pwait)

/* mpi.flag adds these. */
#define HL_WRAPPED_MPI(X) X(MPI_Init) X(MPI_Init_thread) X(MPI_Finalize)
/* clang-format on */

#endif
