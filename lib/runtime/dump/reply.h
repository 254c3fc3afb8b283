#ifndef HL_RUNTIME_REPLY_H
#define HL_RUNTIME_REPLY_H

#include "runtime/record/image.h"

/* Sends IMAGE, or nothing if it is NULL, to the command that sent a request with TOKEN. Gives up on
 * a command that does not read. Signal-safe. */
void hl_reply(uint32_t token, const struct hl_image *image);

#endif
