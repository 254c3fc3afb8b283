/* A stack is read from the outside in, as stretches of the user's code and of runtimes' code. Each
 * frame either goes on with its caller's stretch or starts another. */
#include "analysis/activity.h"

#include "analysis/traits.h"

#include <libiberty/libiberty.h>

enum { MOST_WRAPPER_FRAMES = 4 };

enum runtime { NO_RUNTIME, IN_MPI, IN_OPENMP, IN_LOCK };

/* The stretch that a stack's innermost frame belongs to. */
struct stretch {
    enum runtime runtime;
    enum hl_activity activity;
    const char *call; /* as the user wrote it, or nullptr */
    hl_id outside;    /* the folded stack that called the runtime, or HL_NONE */
    hl_id module;     /* where the runtime was entered */
    bool awaits_team; /* what has no name from here on is the wait for other threads */
};

struct classifier {
    struct hl_model *model;
    const struct hl_site_traits *sites;
    struct stretch *stretches; /* by stack, for the recorded ones */
    struct hl_map folded_sites, folded_stacks;
};

/* A frame, and its caller if it has one. */
struct step {
    const struct hl_stack *stack;
    const struct hl_site_traits *site, *caller;
    hl_id module, caller_module;
};

static const struct hl_site_traits no_caller;

const char *hl_activity_name(enum hl_activity activity)
{
    static const char *const names[HL_ACTIVITY_COUNT] = {
        [HL_ACTIVITY_WORK] = "work",
        [HL_ACTIVITY_MPI] = "MPI",
        [HL_ACTIVITY_OPENMP_WAIT] = "OpenMP waiting",
        [HL_ACTIVITY_OPENMP_OVERHEAD] = "OpenMP overhead",
        [HL_ACTIVITY_LOCK] = "locks",
        [HL_ACTIVITY_BLOCKED] = "blocked",
    };
    return names[activity];
}

/* ---- Folding. */

static hl_id folded_site(struct classifier *classifier, const char *name, hl_id module)
{
    struct hl_model *model = classifier->model;
    hl_id *id = hl_map_slot(&classifier->folded_sites, (uintptr_t)name, 0);

    if (*id == HL_NONE) {
        *id = model->sites.count;
        name = hl_intern(&model->strings, name);
        HL_PUSH(model->sites, (struct hl_site){.module = module,
                                               .folded = true,
                                               .lines = {model->inline_lines.count, 1}});
        HL_PUSH(model->inline_lines, model->lines.count);
        HL_PUSH(model->lines, (struct hl_line){.function = model->functions.count});
        HL_PUSH(model->functions,
                (struct hl_model_function){name, name, name, .module = module, .named = true});
    }
    return *id;
}

static hl_id folded_stack(struct classifier *classifier, struct hl_stack stack)
{
    hl_id *id = hl_map_slot(&classifier->folded_stacks, (uint64_t)stack.caller << 32 | stack.site,
                            (uint64_t)stack.end << 8 | stack.activity);

    if (*id == HL_NONE) {
        stack.folded = *id = classifier->model->stacks.count;
        HL_PUSH(classifier->model->stacks, stack);
    }
    return *id;
}

/* The stack in which all of STRETCH is one frame. */
static hl_id fold(struct classifier *classifier, const struct stretch *stretch, uint8_t end)
{
    static const char *const nameless[HL_ACTIVITY_COUNT] = {
        [HL_ACTIVITY_MPI] = "[MPI]",
        [HL_ACTIVITY_OPENMP_WAIT] = "[OpenMP barrier]",
        [HL_ACTIVITY_OPENMP_OVERHEAD] = "[OpenMP runtime]",
        [HL_ACTIVITY_LOCK] = "[OpenMP lock]",
    };
    const char *name = stretch->call ? stretch->call : nameless[stretch->activity];

    return folded_stack(classifier,
                        (struct hl_stack){.caller = stretch->outside,
                                          .site = folded_site(classifier, name, stretch->module),
                                          .end = end,
                                          .activity = stretch->activity});
}

/* ---- Where stretches end and begin. */

static bool is_called_back(const struct stretch *outer, const struct step *step)
{
    const struct hl_site_traits *site = step->site;

    if (site->library == HL_LIBRARY_MPI || site->library == HL_LIBRARY_OPENMP)
        return outer->runtime == IN_OPENMP && site->library == HL_LIBRARY_MPI;
    if (site->own.interposable || site->own.lock_call || site->own.yields ||
        site->library == HL_LIBRARY_HOTLINE)
        return false;
    /* In a static program, modules tell nothing. */
    if (step->module == outer->module)
        return outer->runtime == IN_OPENMP && step->caller->own.calls_back;
    if (step->module == step->caller_module) /* as inside the program's own malloc */
        return false;
    /* MPI brings along libraries beyond counting, so here it is the user's that must be known. */
    if (outer->runtime != IN_OPENMP)
        return site->in_user_module;
    /* A body may end in a jump to memset. The runtime's own calls of libc are direct ones. */
    return site->library != HL_LIBRARY_SYSTEM ||
           (step->caller->library == HL_LIBRARY_OPENMP && !step->caller->callee.known &&
            (step->caller->own.calls_back || !step->caller->own.known));
}

static void take_openmp_role(struct stretch *stretch, enum hl_openmp_role role)
{
    stretch->awaits_team = role == HL_OPENMP_TEAM;
    if (role == HL_OPENMP_WAIT)
        stretch->activity = HL_ACTIVITY_OPENMP_WAIT;
    else if (role == HL_OPENMP_LOCK)
        stretch->activity = HL_ACTIVITY_LOCK;
    else if (role == HL_OPENMP_TEAM)
        stretch->activity = HL_ACTIVITY_OPENMP_OVERHEAD;
}

/* Distributions strip these runtimes, so most of their frames have no name. */
static void go_on_in_openmp(struct stretch *stretch, const struct hl_site_traits *site)
{
    if (stretch->activity == HL_ACTIVITY_LOCK ||
        (stretch->activity == HL_ACTIVITY_OPENMP_WAIT && !stretch->awaits_team))
        return;
    if (site->library == HL_LIBRARY_OPENMP && !site->own.known) {
        if (stretch->awaits_team)
            stretch->activity = HL_ACTIVITY_OPENMP_WAIT;
    } else if (site->library == HL_LIBRARY_OPENMP) {
        stretch->activity = HL_ACTIVITY_OPENMP_OVERHEAD;
        take_openmp_role(stretch, site->own.openmp_role);
    } else if (site->own.interposable && !site->own.lock_call) { /* making threads and teams */
        stretch->activity = HL_ACTIVITY_OPENMP_OVERHEAD;
        stretch->awaits_team = false;
    }
    if (stretch->activity != HL_ACTIVITY_LOCK && (site->spinning || site->own.yields))
        take_openmp_role(stretch, HL_OPENMP_WAIT);
}

/* Returns a stretch of NO_RUNTIME if the frame enters none. */
static struct stretch enter(const struct step *step, hl_id outside)
{
    const struct hl_name_traits *own = &step->site->own, *called = &step->caller->callee;
    struct stretch stretch = {.outside = outside, .module = step->module};
    bool in_libc = step->site->library == HL_LIBRARY_SYSTEM;

    if (step->site->library == HL_LIBRARY_MPI) {
        stretch.runtime = IN_MPI;
        stretch.activity = HL_ACTIVITY_MPI;
        stretch.call = own->mpi_call ? own->mpi_call : called->mpi_call;
    } else if (step->site->library == HL_LIBRARY_OPENMP) {
        stretch.runtime = IN_OPENMP;
        stretch.activity = HL_ACTIVITY_OPENMP_OVERHEAD;
        /* A body that ends in a jump to the barrier, and a worker's start, show no call. */
        bool by_call =
            called->library == HL_LIBRARY_OPENMP || called->openmp_role == HL_OPENMP_LOCK;
        take_openmp_role(&stretch, by_call ? called->openmp_role : HL_OPENMP_TEAM);
        go_on_in_openmp(&stretch, step->site);
    } else if (own->lock_call || (in_libc && called->lock_call)) {
        stretch.runtime = IN_LOCK;
        stretch.activity = HL_ACTIVITY_LOCK;
        stretch.call = called->lock_call ? called->lock_call : own->lock_call;
    }
    return stretch;
}

/* Hotline, and other tools too, define MPI_Init in order to call PMPI_Init. Such frames are a part
 * of the call. Returns the stack outside them. */
static hl_id skip_wrappers(const struct classifier *classifier, hl_id stack, const char *call)
{
    const struct hl_stack *stacks = classifier->model->stacks.at;
    hl_id outside = stack;

    for (int frames = 0; frames < MOST_WRAPPER_FRAMES && stack != HL_NONE;
         frames++, stack = stacks[stack].caller) {
        const struct hl_site_traits *site = &classifier->sites[stacks[stack].site];
        if (classifier->stretches[stack].runtime != NO_RUNTIME)
            break;
        if (site->callee.mpi_call == call)
            outside = stack;
        if (site->own.mpi_call == call || (site->library == HL_LIBRARY_HOTLINE && outside == stack))
            outside = stacks[stack].caller;
    }
    return outside;
}

static hl_id folded_of(const struct hl_model *model, hl_id stack)
{
    return stack == HL_NONE ? HL_NONE : model->stacks.at[stack].folded;
}

static struct stretch find_stretch(struct classifier *classifier, const struct step *step)
{
    hl_id caller = step->stack->caller, outside = folded_of(classifier->model, caller);
    struct stretch stretch = caller == HL_NONE ? (struct stretch){} : classifier->stretches[caller];

    if (stretch.runtime == NO_RUNTIME) {
        stretch = enter(step, outside);
        if (stretch.runtime == IN_MPI && stretch.call)
            stretch.outside =
                folded_of(classifier->model, skip_wrappers(classifier, caller, stretch.call));
    } else if (is_called_back(&stretch, step)) {
        if (stretch.runtime == IN_OPENMP) /* whatever it seemed to do, it was handing out work */
            stretch.activity = HL_ACTIVITY_OPENMP_OVERHEAD;
        stretch = enter(step, fold(classifier, &stretch, step->stack->end));
    } else if (stretch.runtime == IN_OPENMP) {
        go_on_in_openmp(&stretch, step->site);
    } else if (stretch.runtime == IN_MPI && !stretch.call) {
        stretch.call =
            step->site->own.mpi_call ? step->site->own.mpi_call : step->caller->callee.mpi_call;
    }
    return stretch;
}

static void classify(struct classifier *classifier, hl_id id)
{
    struct hl_model *model = classifier->model;
    struct hl_stack stack = model->stacks.at[id];
    struct step step = {&stack, &classifier->sites[stack.site], &no_caller,
                        model->sites.at[stack.site].module, HL_NONE};

    if (stack.caller != HL_NONE) {
        hl_id site = model->stacks.at[stack.caller].site;
        step.caller = &classifier->sites[site];
        step.caller_module = model->sites.at[site].module;
    }
    struct stretch stretch = classifier->stretches[id] = find_stretch(classifier, &step);

    stack.activity = stretch.activity;
    if (stretch.runtime != NO_RUNTIME)
        stack.folded = fold(classifier, &stretch, stack.end);
    else if (stretch.outside != stack.caller)
        stack.folded = folded_stack(
            classifier,
            (struct hl_stack){.caller = stretch.outside, .site = stack.site, .end = stack.end});
    model->stacks.at[id] = stack;
}

void hl_classify_stacks(struct hl_model *model)
{
    size_t recorded = model->stacks.count;
    struct hl_site_traits *sites = hl_find_site_traits(model);
    struct classifier classifier = {
        .model = model, .sites = sites, .stretches = xcalloc(recorded, sizeof(struct stretch))};

    HL_EACH(site, model->sites) {
        enum hl_library library = sites[site - model->sites.at].library;
        site->system = library == HL_LIBRARY_SYSTEM || library == HL_LIBRARY_HOTLINE;
    }
    for (hl_id stack = 0; stack < recorded; stack++)
        classify(&classifier, stack);
    hl_map_free(&classifier.folded_sites);
    hl_map_free(&classifier.folded_stacks);
    free(classifier.stretches);
    free(sites);
}

hl_id hl_stack_calling_line(const struct hl_model *model, hl_id stack)
{
    hl_id in_header = HL_NONE;

    /* Past std::mutex::lock and the like, whether they were inlined or not. */
    for (stack = model->stacks.at[model->stacks.at[stack].folded].caller; stack != HL_NONE;
         stack = model->stacks.at[stack].caller) {
        const struct hl_site *site = &model->sites.at[model->stacks.at[stack].site];
        if (site->folded)
            break;
        if (site->system)
            continue;
        HL_EACH_IN(line, model->inline_lines, site->lines) {
            const char *file = model->lines.at[*line].file;
            if (!file || !hl_is_system_source(file))
                return *line;
            if (in_header == HL_NONE)
                in_header = *line;
        }
    }
    return in_header;
}
