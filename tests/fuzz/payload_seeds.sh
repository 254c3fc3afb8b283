#!/bin/bash
# One location in one function, whose code is a loop; a label; one line of source.
printf 'key\0\4\1\44\40\12\4\1\0\0\1\1\1f\0\1\1\2f.c\0\1\1\2\3' >seed
printf '\1\20\12\363\17\130\301\377\311\165\370\303\220\1\0\2\6\1\100\1\1\2\5\7\0\1\6x++;\0' >>seed
