// SPDX-License-Identifier: GPL-2.0
/*
 * Of two loads in a row from one line, the first waits for the line and gets
 * nearly all the timer's samples. If the second wants what another thread has
 * written, as in a ring buffer, the wait is for its sake too, and padding would
 * only move it there.
 */
#include <errno.h>
#include <stdlib.h>
#include <linux/kernel.h>
#include "finding.h"

/* In bytes of code: a few instructions. */
#define SHADOW_LENGTH	32
/* A load with fewer samples than this, for each of the first, is not made every time. */
#define SHADOW_ONE_IN	100

static int cmp_loads(const void *va, const void *vb)
{
	const struct c2c_access *a = *(struct c2c_access * const *)va;
	const struct c2c_access *b = *(struct c2c_access * const *)vb;

	if (a->task != b->task)
		return a->task < b->task ? -1 : 1;
	return cmp_u64(a->site->key.ip, b->site->key.ip);
}

static bool is_in_shadow(const struct c2c_access *load, const struct c2c_access *first)
{
	return load->task == first->task &&
	       load->site->key.ip - first->site->key.ip <= SHADOW_LENGTH;
}

static bool shares_the_wait(const struct c2c_access *load, const struct c2c_access *first)
{
	u64 shared = load->tally.nr[C2C_OVERLAP_SAME_BYTES];

	return load->site != first->site && shared >= C2C_MIN_CONTENDED &&
	       shared * SHADOW_ONE_IN >= first->nr;
}

int c2c_finding__share_waits(struct c2c_finding *finding)
{
	struct c2c_access **loads = calloc(finding->nr_accesses, sizeof(*loads));
	u32 nr = 0;

	if (!loads)
		return -ENOMEM;

	for (u32 i = 0; i < finding->nr_accesses; i++) {
		if (finding->accesses[i].reads)
			loads[nr++] = &finding->accesses[i];
	}
	qsort(loads, nr, sizeof(*loads), cmp_loads);

	for (u32 i = 0; i < nr; i++) {
		u64 *tally = loads[i]->tally.nr;

		for (u32 j = i + 1; j < nr && is_in_shadow(loads[j], loads[i]); j++) {
			if (!shares_the_wait(loads[j], loads[i]))
				continue;

			tally[C2C_OVERLAP_BOTH] += tally[C2C_OVERLAP_OTHER_BYTES];
			tally[C2C_OVERLAP_OTHER_BYTES] = 0;
			break;
		}
	}
	free(loads);
	return 0;
}
