/* What is known, by name, of the libraries that programs wait in: MPI, OpenMP and libc's locks. */
#ifndef HL_ANALYSIS_RUNTIMES_H
#define HL_ANALYSIS_RUNTIMES_H

#include <stddef.h>

enum hl_library {
    HL_LIBRARY_OTHER,
    HL_LIBRARY_MPI,
    HL_LIBRARY_OPENMP,
    HL_LIBRARY_SYSTEM, /* libc, libstdc++, the loader, the vDSO */
    HL_LIBRARY_HOTLINE,
};

/* By the last part of a module's path. */
enum hl_library hl_library_of_module(const char *name);

/* By a linkage name that no program would choose: finds a runtime that was linked statically. */
enum hl_library hl_library_of_function(const char *name);

enum { HL_MPI_CALL_SIZE = 64 };

/* Whether NAME is an entry point of some binding of MPI: PMPI_Send, mpi_send_, mpi_send_f08ts_,
 * ompi_send_f... If so, CALL becomes its name in C. */
bool hl_mpi_call_name(const char *name, char call[HL_MPI_CALL_SIZE]);

/* If NAME takes, waits for or releases a lock or the like, returns the call as the user wrote it:
 * a part of NAME, or "[lock]" for libc's inner workings. Else nullptr. */
const char *hl_lock_call_name(const char *name);

/* What a function of an OpenMP runtime is for. */
enum hl_openmp_role {
    HL_OPENMP_OTHER,
    HL_OPENMP_TEAM, /* runs a parallel region, and then waits for the team */
    HL_OPENMP_WAIT,
    HL_OPENMP_LOCK,
};

enum hl_openmp_role hl_openmp_role(const char *name);

/* Whether a function of an OpenMP runtime calls the bodies of the user's constructs. */
bool hl_openmp_calls_back(const char *name);

/* Whether NAME gives up the CPU, or is how a runtime does. */
bool hl_is_yield(const char *name);

/* Whether a program may define NAME for all libraries, as it may malloc. */
bool hl_is_interposable(const char *name);

/* Whether code from FILE came with the compiler or a library's headers. */
bool hl_is_system_source(const char *file);

#endif
