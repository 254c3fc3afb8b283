/* Hardware counts for the whole process. They need descriptors, so they are kept only when perf
 * events were asked for. Signal-safe. */
#ifndef HL_RUNTIME_COUNTERS_H
#define HL_RUNTIME_COUNTERS_H

/* Starts the counters that the settings ask for and the CPU has. Call it before other threads
 * start. */
void hl_counters_start(void);

/* Copies the counts into the profile. */
void hl_counters_read(void);

#endif
