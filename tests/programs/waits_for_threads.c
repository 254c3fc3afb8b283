/* Thread 0 works three times over, and thread 1 spins meanwhile: at a barrier, for a spin lock, and
 * between parallel regions. Run it with OMP_WAIT_POLICY=active. */
#include "burn.h"

#include <omp.h>
#include <pthread.h>

HOT static void work(void)
{
    BURN(0.15);
}

int main(void)
{
    pthread_spinlock_t lock;

    pthread_spin_init(&lock, PTHREAD_PROCESS_PRIVATE);
    pthread_spin_lock(&lock);
#pragma omp parallel num_threads(2)
    {
        if (omp_get_thread_num() == 0)
            work();
#pragma omp barrier
        if (omp_get_thread_num() == 0)
            work();
        else
            pthread_spin_lock(&lock);
        pthread_spin_unlock(&lock);
    }
    work();
    return 0;
}
