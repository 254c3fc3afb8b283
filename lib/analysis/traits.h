/* What each site of a model is, before its place in a stack is looked at. */
#ifndef HL_ANALYSIS_TRAITS_H
#define HL_ANALYSIS_TRAITS_H

#include "analysis/model.h"
#include "analysis/runtimes.h"

/* What follows from a function's name alone. The strings are the model's, or nullptr. */
struct hl_name_traits {
    const char *mpi_call, *lock_call;
    enum hl_library library;
    enum hl_openmp_role openmp_role;
    bool calls_back, yields, interposable;
    bool known; /* there is a name */
};

struct hl_site_traits {
    struct hl_name_traits own;    /* of the real function around the site */
    struct hl_name_traits callee; /* of what it calls, which leaves no frame after a tail call */
    enum hl_library library;      /* by its module, or else by its function */
    bool spinning;
    bool in_user_module; /* the program, a library beside it, or one that makes MPI calls */
};

/* Returns the traits of each site, to be freed. */
struct hl_site_traits *hl_find_site_traits(struct hl_model *model);

#endif
