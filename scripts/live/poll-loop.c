// SPDX-License-Identifier: GPL-2.0
/*
 * usage: poll-loop SECONDS
 * Keeps the kernel busy with one array of this process, and prints its bounds.
 */
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define NR_FDS 1000

static struct pollfd fds[NR_FDS];

int main(int argc, char **argv)
{
	for (int i = 0; i < NR_FDS; i++)
		fds[i].fd = -1;
	printf("%lx %lx\n", (long)fds, (long)(fds + NR_FDS));
	fflush(stdout);

	/* Reading a clock would have the kernel write elsewhere. */
	alarm(argc > 1 ? atoi(argv[1]) : 1);
	for (;;)
		poll(fds, NR_FDS, 0);
}
