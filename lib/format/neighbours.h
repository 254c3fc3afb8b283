/* How ranks that end together on one node leave the resolving to one of them.
 *
 * The first rank listens on a local socket, which becomes the stdin of its
 * `hotline resolve --neighbours`. Each other rank connects and sends one message: the absolute
 * paths of its profile and of its text, each followed by a NUL. The answer is one byte. A rank that
 * is hung up on without an answer came too late, and tries again. */
#ifndef HL_FORMAT_NEIGHBOURS_H
#define HL_FORMAT_NEIGHBOURS_H

#include <limits.h>

enum { HL_LONGEST_REQUEST = 2 * PATH_MAX };

enum hl_answer {
    HL_ANSWER_RESOLVED = 'y',
    HL_ANSWER_FAILED = 'n', /* the rank then tries by itself, and reports its own error */
};

#endif
