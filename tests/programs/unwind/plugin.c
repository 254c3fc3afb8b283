/* Calls back from a frame of FRAME bytes. With any FRAME above 128 the code has the same length. */
#ifndef FRAME
#define FRAME 200
#endif

void call_back(void (*callback)(void))
{
    volatile char frame[FRAME];

    frame[0] = 0;
    callback();
    frame[0]++;
}
