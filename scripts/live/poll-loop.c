// SPDX-License-Identifier: GPL-2.0
/*
 * usage: poll-loop SECONDS
 * Keeps the kernel busy with one object of this process, and prints its bounds.
 */
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>
#include <sys/syscall.h>

#define NR_FDS 1000

static struct {
	struct pollfd	fds[NR_FDS];
	struct timespec	no_wait;
} all;

int main(int argc, char **argv)
{
	for (int i = 0; i < NR_FDS; i++)
		all.fds[i].fd = -1;
	printf("%lx %lx\n", (long)&all, (long)(&all + 1));
	fflush(stdout);

	/* Reading a clock, or the C library's poll(), would send the kernel elsewhere. */
	alarm(argc > 1 ? atoi(argv[1]) : 1);
	for (;;)
		syscall(SYS_ppoll, all.fds, NR_FDS, &all.no_wait, NULL, 0);
}
