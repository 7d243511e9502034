/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_C2C_COMPARE_H
#define __PERF_C2C_COMPARE_H

/* The contention in two recordings, matched by what is contended for and not by where. */

#include <stdio.h>
#include "finding.h"

struct hashmap;

enum c2c_side {
	C2C_OLD,
	C2C_NEW,
	C2C_SIDES,
};

/* The lines, of either recording, that have a member or a function in common. */
struct c2c_match {
	/* Of the costliest line. */
	char	*subject, *culprits;
	struct c2c_match_side {
		u32			nr_lines;
		bool			significant;
		/* It is still much in use, but there is too little to judge by. */
		bool			undecided;
		enum c2c_verdict	verdict;
		double			share;
		/* Of the lines without a verdict, which another's must not claim. */
		double			unclear_share;
	} side[C2C_SIDES];
	u32	merged_into;
};

struct c2c_comparison {
	/* After c2c_comparison__finish(): those that matter on a side, the costliest first. */
	struct c2c_match	*matches;
	u32			 nr_matches;
	struct hashmap		*match_of;	/* by name */
	/* Why a recording as a whole allows no verdict, or NULL. */
	const char		*undecided[C2C_SIDES];
	struct {
		u64		nr_samples;
		double		false_share, contended_share, unattributed_share;
		const char	*unit;
		bool		estimated;
	} total[C2C_SIDES];
};

/* The old recording first. Keeps nothing of @model. Zeroed is empty. */
int c2c_comparison__add(struct c2c_comparison *comparison, struct c2c_model *model,
			enum c2c_side side);
void c2c_comparison__finish(struct c2c_comparison *comparison);
void c2c_comparison__exit(struct c2c_comparison *comparison);

/* "fixed", "new", "changed", "remains" or "unclear". */
const char *c2c_match__outcome(const struct c2c_match *match);

void c2c_comparison__fprintf(const struct c2c_comparison *comparison, FILE *fp);
void c2c_comparison__fprintf_json(const struct c2c_comparison *comparison, FILE *fp);

#endif /* __PERF_C2C_COMPARE_H */
