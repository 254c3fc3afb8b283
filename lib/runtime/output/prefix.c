/* Alone in its file, as it is compiled once for the build folder and once for an install. */
#include "runtime/output/command.h"

#ifndef HL_PREFIX
#define HL_PREFIX "/usr/local"
#endif

const char hl_prefix[] = HL_PREFIX;
