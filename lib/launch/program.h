/* What a command line says about the program that it runs, before anything has run. */
#ifndef HL_LAUNCH_PROGRAM_H
#define HL_LAUNCH_PROGRAM_H

/* The executable file that a shell would run for WORD, to be freed; or nullptr. */
char *hl_find_program(const char *word);

bool hl_is_text_file(const char *path);

/* Whether WORD is mpirun, srun or the like. */
bool hl_starts_ranks(const char *word);

/* The best guess at the program behind the launchers and wrappers of COMMAND: "./app" for
 * `mpirun -n 4 ./bind.sh ./app in.dat`. It is to be freed. */
char *hl_guess_program(char *const *command, const char *skip);

/* Why the library cannot be preloaded into PROGRAM and what to do, as the rest of a sentence that
 * starts with its name. nullptr if nothing in its file is against it. */
const char *hl_why_not_preloadable(const char *program);

#endif
