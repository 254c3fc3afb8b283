/* Stacks as the real runtimes leave them, and what each of them is doing. */
#include "analysis/runtimes.h"
#include "base/buffer.h"
#include "tests/unit/model_properties.h"
#include "tests/unit/sketch.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* EXPECTED is "ACTIVITY: FOLDED STACK", and " from line N" if the activity has a calling line.
 * OTHER is another stack of the same job, or nullptr. */
static void assert_beside(const char *other, const char *stack, const char *expected)
{
    struct sketch sketch = {};
    struct hl_stack_frames frames = {};
    char text[400];
    struct hl_buffer found = HL_BUFFER(text);

    sketch_sample(&sketch, stack, 1);
    if (other)
        sketch_sample(&sketch, other, 1);
    struct hl_model *model = sketch_load(&sketch, nullptr);
    const struct hl_sample *sample = model->samples.at;
    enum hl_activity activity = hl_sample_activity(model, sample);

    assert_null(broken_model_property(model));
    hl_stack_frames(model, model->stacks.at[sample->stack].folded, &frames);
    hl_buffer_print(&found, "%s: ", hl_activity_name(activity));
    for (size_t i = frames.count; i-- > 0;)
        hl_buffer_print(&found, "%s%s", model->functions.at[frames.at[i].function].name,
                        i ? ";" : "");
    hl_id line = hl_stack_calling_line(model, sample->stack);
    if (activity != HL_ACTIVITY_WORK && line != HL_NONE && model->lines.at[line].number)
        hl_buffer_print(&found, " from line %u", model->lines.at[line].number);
    assert_string_equal(text, expected);
    free(frames.at);
    hl_model_free(model);
}

static void assert_class(const char *stack, const char *expected)
{
    assert_beside(nullptr, stack, expected);
}

static void every_binding_gets_its_name_in_c(void **)
{
    static const char *const names[] = {
        "MPI_Comm_rank",        "PMPI_Comm_rank",       "mpi_comm_rank",
        "mpi_comm_rank_",       "pmpi_comm_rank__",     "MPI_COMM_RANK",
        "PMPI_COMM_RANK",       "mpi_comm_rank_f08_",   "pmpi_comm_rank_f08_",
        "ompi_comm_rank_f",     "MPI_Comm_rank_f08",    "PMPI_Comm_rank_f",
        "mpi_comm_rank_f08ts_", "pmpir_comm_rank_f08_", "MPIR_Comm_rank_cdesc",
        "__wrap_mpi_comm_rank_"};
    static const char *const others[] = {
        "",     "mpi_", "MPI_",  "mpiexec",     "ompi_request_default_wait", "MPIR_Allreduce_impl",
        "main", "___",  "mpi_f", "MPI_Send@plt"};
    char call[HL_MPI_CALL_SIZE];

    for (size_t i = 0; i < HL_COUNT_OF(names); i++) {
        assert_true(hl_mpi_call_name(names[i], call));
        assert_string_equal(call, "MPI_Comm_rank");
    }
    for (size_t i = 0; i < HL_COUNT_OF(others); i++)
        assert_false(hl_mpi_call_name(others[i], call));
    assert_true(hl_mpi_call_name("mpi_send_f08ts_large_", call));
    assert_string_equal(call, "MPI_Send_c");
    assert_true(hl_mpi_call_name("PMPI_T_init_thread", call));
    assert_string_equal(call, "MPI_T_init_thread");
}

static void mpi_is_charged_to_the_call_and_its_line(void **)
{
    assert_class("main@a.f90:7;libmpi_mpifh.so.40!ompi_send_f;libmpi.so.40!PMPI_Send;"
                 "mca_pml_ob1.so!?send;libfabric.so.1!fi_cq_read;libc.so.6!pthread_mutex_lock",
                 "MPI: main;MPI_Send from line 7");
    assert_class("main@a.c:1|halo@a.c:9->MPI_Barrier;libmpich.so.12!?inner;libucp.so.0!progress",
                 "MPI: main;halo;MPI_Barrier from line 9");
    assert_class("main@a.c:2;libmpichfort.so.12!?stripped;libmpich.so.12!MPI_Wait",
                 "MPI: main;MPI_Wait from line 2");
    assert_class("libc.so.6!start_thread;libopen-pal.so.40!?progress;libevent.so!event_loop",
                 "MPI: start_thread;[MPI]");
}

static void wrappers_are_a_part_of_the_call(void **)
{
    assert_class("main@a.c:3;libhotline.so!MPI_Init;libhotline.so!start;libmpi.so.40!PMPI_Init",
                 "MPI: main;MPI_Init from line 3");
    assert_class("main@a.c:3->MPI_Init;start@wrap.c:9;libmpi.so.40!PMPI_Init",
                 "MPI: main;MPI_Init from line 3");
    assert_class("main@a.c:3;MPI_Send@tool.c:80;libmpi.so.40!PMPI_Send",
                 "MPI: main;MPI_Send from line 3");
}

static void a_name_like_mpis_in_the_program_is_work(void **)
{
    assert_class("main;mpi_setup_", "work: main;mpi_setup_");
    assert_class("main;mpi_setup_@a.f90:4;libmpi.so.40!PMPI_Bcast",
                 "MPI: main;mpi_setup_;MPI_Bcast from line 4");
    assert_class("main;omp_sweep;libmpir.so.23!mul", "work: main;omp_sweep;mul");
}

static void a_static_mpi_is_found_by_its_internals(void **)
{
    assert_class("main@a.c:5;PMPI_Recv;MPIR_Wait;poll_queue", "MPI: main;MPI_Recv from line 5");
    assert_beside("main;PMPI_Recv;MPIR_Wait", "main@a.c:6;MPI_Wtime",
                  "MPI: main;MPI_Wtime from line 6");
}

static void callbacks_are_work(void **)
{
    assert_class("main;libmpi.so.40!PMPI_Allreduce;libmpi.so.40!?reduce;add;libm.so.6!exp",
                 "work: main;MPI_Allreduce;add;exp");
    assert_class("main;libsolver.so!dot;libmpi.so.40!PMPI_Allreduce;libsolver.so!add",
                 "work: main;dot;MPI_Allreduce;add");
    assert_class("main;libmpi.so.40!PMPI_Isend;malloc;arena_grow", "MPI: main;MPI_Isend");
    assert_class("main;libgomp.so.1!GOMP_task;malloc;arena_grow",
                 "OpenMP overhead: main;[OpenMP runtime]");
    assert_class("libgomp.so.1!?thread_start;libblas.so!kernel", "work: [OpenMP runtime];kernel");
    assert_class("main;libgomp.so.1!GOMP_parallel;libc.so.6!?memset",
                 "work: main;[OpenMP runtime];?memset");
    assert_class("f->GOMP_barrier;libgomp.so.1!?wait;libgomp.so.1!?run_tasks;task",
                 "work: f;[OpenMP runtime];task");
    assert_class("main;libgomp.so.1!GOMP_parallel;body@a.c:8;libmpi.so.40!PMPI_Send",
                 "MPI: main;[OpenMP runtime];body;MPI_Send from line 8");
    assert_class("main;GOMP_parallel;body", "work: main;[OpenMP runtime];body");
}

static void openmp_waits_are_told_from_overhead(void **)
{
    assert_class("main@a.c:4->GOMP_parallel;libgomp.so.1!?team_end;libgomp.so.1!?barrier",
                 "OpenMP waiting: main;[OpenMP barrier] from line 4");
    assert_class("libc.so.6!start_thread@x.c:1;libgomp.so.1!?start;libgomp.so.1!?dock~",
                 "OpenMP waiting: start_thread;[OpenMP barrier]");
    assert_class("body@a.c:6->GOMP_loop_end;libgomp.so.1!?barrier",
                 "OpenMP waiting: body;[OpenMP barrier] from line 6");
    assert_class("body->GOMP_loop_dynamic_next;libgomp.so.1!?next",
                 "OpenMP overhead: body;[OpenMP runtime]");
    assert_class("body;libgomp.so.1!GOMP_loop_end_nowait",
                 "OpenMP overhead: body;[OpenMP runtime]");
    assert_class("main;libgomp.so.1!GOMP_parallel;libgomp.so.1!?start->pthread_create;"
                 "libc.so.6!pthread_create",
                 "OpenMP overhead: main;[OpenMP runtime]");
    assert_class(
        "main;libomp.so.5!__kmpc_fork_call;libomp.so.5!__kmp_fork_call;libomp.so.5!?set_up",
        "OpenMP overhead: main;[OpenMP runtime]");
    assert_class("main;libomp.so.5!__kmpc_fork_call;libomp.so.5!?join->sched_yield;"
                 "libc.so.6!sched_yield",
                 "OpenMP waiting: main;[OpenMP barrier]");
    assert_class("main;GOMP_parallel;gomp_team_end;gomp_team_barrier_wait_end",
                 "OpenMP waiting: main;[OpenMP barrier]");
}

static void locks_are_charged_to_the_users_line(void **)
{
    assert_class("f@a.cpp:5|lock@/usr/include/c++/12/bits/std_mutex.h:100;"
                 "libc.so.6!___pthread_mutex_lock;libc.so.6!__GI___lll_lock_wait",
                 "locks: f;lock;pthread_mutex_lock from line 5");
    assert_class("f@a.cpp:6;libstdc++.so.6!join->pthread_join;libc.so.6!?clockjoin",
                 "locks: f;join;pthread_join from line 6");
    assert_class("f@a.c:7->GOMP_critical_start;libgomp.so.1!?slow~",
                 "locks: f;[OpenMP lock] from line 7");
    assert_class("f->omp_set_lock;libgomp.so.1!?slow~", "locks: f;[OpenMP lock]");
    assert_class("f;libc.so.6!memcpy", "work: f;memcpy");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_binding_gets_its_name_in_c),
        cmocka_unit_test(mpi_is_charged_to_the_call_and_its_line),
        cmocka_unit_test(wrappers_are_a_part_of_the_call),
        cmocka_unit_test(a_name_like_mpis_in_the_program_is_work),
        cmocka_unit_test(a_static_mpi_is_found_by_its_internals),
        cmocka_unit_test(callbacks_are_work),
        cmocka_unit_test(openmp_waits_are_told_from_overhead),
        cmocka_unit_test(locks_are_charged_to_the_users_line),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
