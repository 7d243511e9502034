/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_PRINTABLE_H
#define __PERF_PRINTABLE_H

#include <stdio.h>

/*
 * Names in a recording are bytes that somebody else chose. Returns the length
 * of the character at @str if it is valid UTF-8 and no control, or else 0.
 */
int printable_len(const char *str);

/*
 * Prints at most @limit characters of @str, with '?' for each byte that is not
 * printable, and returns their number.
 */
int fput_printable(FILE *fp, const char *str, int limit);

/* Likewise, in place. Returns @str. */
char *make_printable(char *str);

#endif /* __PERF_PRINTABLE_H */
