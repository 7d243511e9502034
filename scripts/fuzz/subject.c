// SPDX-License-Identifier: GPL-2.0
/* The program in the seeds: something to look up symbols, types and instructions in. */
struct stats {
	long rx;
	unsigned int up:1, busy:9;
	int lock;
	struct stats *next;
	union {
		short port[4];
		struct { char tag; } named;
	};
	struct { int count, flags[3]; } queue[2];
} stats[4] __attribute__((aligned(64)));

void _start(struct stats *heap)
{
	heap->next->rx++;
	__sync_fetch_and_add(&stats[1].lock, 1);
	stats[1].rx++;
}
