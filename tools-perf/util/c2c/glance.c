// SPDX-License-Identifier: GPL-2.0
/*
 * A timer does not tell who took a line away. If one thread alone writes some
 * bytes and the others only glance at them, while they are busy writing bytes
 * of their own, it may as well be those writes that it waits for. How often they
 * glance is not known: a load from a line that was just fetched takes no time.
 */
#include <errno.h>
#include <stdlib.h>
#include <linux/kernel.h>
#include "finding.h"

/* A glance has under one sample for so many of the writes. */
#define GLANCE_ONE_IN	8

struct byte_use {
	const struct c2c_task	*writer;
	bool			 several_writers;
	u64			 writes, foreign_reads;
};

#define for_each_access(access, finding) \
	for (access = (finding)->accesses; \
	     access < (finding)->accesses + (finding)->nr_accesses; access++)

static u32 end_of(const struct c2c_access *access, u32 line_size)
{
	return min_t(u32, access->offset + (access->width ?: 1), line_size);
}

bool c2c_finding__has_two_writers(const struct c2c_finding *finding, u64 min_samples)
{
	const struct c2c_task *first = NULL;
	const struct c2c_access *access;

	for_each_access(access, finding) {
		if (!access->writes || access->nr < min_samples)
			continue;
		if (first && first != access->task)
			return true;
		first = access->task;
	}
	return false;
}

static void survey(struct byte_use *bytes, const struct c2c_finding *finding, u32 line_size)
{
	const struct c2c_access *access;

	for_each_access(access, finding) {
		for (u32 i = access->offset; access->writes && i < end_of(access, line_size); i++) {
			if (bytes[i].writer && bytes[i].writer != access->task)
				bytes[i].several_writers = true;
			bytes[i].writer = access->task;
			bytes[i].writes += access->nr;
		}
	}
	for_each_access(access, finding) {
		for (u32 i = access->offset; i < end_of(access, line_size); i++)
			bytes[i].foreign_reads += bytes[i].writer != access->task ? access->nr : 0;
	}
}

static bool is_only_glanced_at(const struct byte_use *bytes, const struct c2c_access *write,
			       u32 line_size)
{
	for (u32 i = write->offset; i < end_of(write, line_size); i++) {
		if (bytes[i].several_writers ||
		    bytes[i].foreign_reads * GLANCE_ONE_IN >= bytes[i].writes)
			return false;
	}
	return true;
}

int c2c_finding__discount_glances(struct c2c_finding *finding, u32 line_size)
{
	struct c2c_access *access;
	struct byte_use *bytes;

	if (!c2c_finding__has_two_writers(finding, C2C_MIN_CONTENDED))
		return 0;

	bytes = calloc(line_size, sizeof(*bytes));
	if (!bytes)
		return -ENOMEM;

	survey(bytes, finding, line_size);
	for_each_access(access, finding) {
		u64 *tally = access->tally.nr;

		/* All of a lock counts as the same bytes. */
		if (!access->writes || access->lock ||
		    !is_only_glanced_at(bytes, access, line_size))
			continue;

		tally[C2C_OVERLAP_BOTH] += tally[C2C_OVERLAP_SAME_BYTES];
		tally[C2C_OVERLAP_SAME_BYTES] = 0;
	}
	free(bytes);
	return 0;
}
