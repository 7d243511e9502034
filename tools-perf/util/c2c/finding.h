/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_C2C_FINDING_H
#define __PERF_C2C_FINDING_H

/*
 * The diagnosis of one cache line. verdict.c decides from the samples, parts.c
 * finds the names, and advice.c puts both into words.
 */

#include <stdbool.h>
#include <linux/types.h>
#include "latency.h"
#include "layout.h"
#include "overlap.h"
#include "rows.h"

enum c2c_verdict {
	C2C_UNCLEAR,
	C2C_FALSE_SHARING,
	C2C_TRUE_SHARING,
	C2C_MIXED,
};

/* Why a line is unclear. */
enum c2c_doubt {
	C2C_NO_DOUBT,
	C2C_FEW_SAMPLES,
	C2C_ONE_THREAD,
	C2C_ONE_CPU,
	C2C_NO_WRITER,
	C2C_FEW_WRITES,
	C2C_PHASES,
	C2C_ONE_MISSES,
};

/* Might a better recording still find contention? */
static inline bool c2c_doubt__is_lack_of_data(enum c2c_doubt doubt)
{
	return doubt == C2C_FEW_SAMPLES || doubt == C2C_NO_WRITER || doubt == C2C_FEW_WRITES;
}

/* Of the contended samples. */
struct c2c_tally {
	u64	nr[C2C_OVERLAP_MAX];
};

/* What one thread did at one offset with one instruction. */
struct c2c_access {
	struct c2c_cells	 cells;		/* by CPU */
	u32			 offset;
	u32			 width;		/* 0: not known */
	struct c2c_task		*task;
	struct c2c_site		*site;
	bool			 reads, writes, atomic;
	u64			 nr, nr_contended, weight;
	struct c2c_tally	 tally;
	/* After c2c_line__explain(). */
	const struct c2c_part	*part;
	const struct c2c_member	*lock;		/* that it is within, or NULL */
};

#define C2C_NAMED_THREADS	2

/* The threads that write a part, or those that only read it. */
struct c2c_users {
	u32			 nr_threads;
	const struct c2c_task	*task[C2C_NAMED_THREADS];
	const struct c2c_access	*busiest;
	u64			 nr;
};

/* An offset that was accessed, or a member that was not. */
struct c2c_part {
	s64			 offset;
	u64			 size;		/* 0: not known */
	const struct c2c_member	*member;	/* may be NULL */
	char			*name;		/* "rx", "buf+8" or "offset 8" */
	char			*path;		/* likewise, but "stats.rx" */
	struct c2c_users	 writers, readers;
	bool			 atomic;
	struct c2c_tally	 tally;
};

struct c2c_finding {
	enum c2c_verdict	 verdict;
	enum c2c_doubt		 doubt;
	/* It has a verdict, and costs enough to be worth a change. */
	bool			 significant;
	struct c2c_tally	 tally;
	/* The part of the tally that is known to have come from another core. */
	u64			 nr_moved, nr_moved_alone;
	/* Contended samples, less those of the thread with the most. */
	u64			 nr_of_others;
	u64			 nr_writes;
	u32			 nr_threads, nr_cpus;
	bool			 widths_known;
	/* Timer samples show that the threads are not on the line at the same time. */
	bool			 in_turns;
	struct c2c_latency	 latency;
	/* By offset, then thread. Once explained, a lock is one offset. */
	struct c2c_access	*accesses;
	u32			 nr_accesses;
	struct c2c_cell		**cell_order;

	/* The rest is there after c2c_line__explain(). */
	struct c2c_layout	 layout;
	struct c2c_part		*parts;
	u32			 nr_parts;
	char			*subject;	/* what the line holds */
	char			*culprits;	/* the parts that matter most, as "rx, tx" */
	char			*evidence;
	char			*advice;
};

/* Both fill in line->finding, once. */
int c2c_line__judge(struct c2c_model *model, struct c2c_line *line);
int c2c_line__explain(struct c2c_model *model, struct c2c_line *line);
int c2c_line__advise(struct c2c_model *model, struct c2c_line *line);
/* Once the layout is known: all of a lock counts as the same bytes. */
int c2c_line__judge_locks(struct c2c_model *model, struct c2c_line *line);
/* For timer samples: corrects the tallies of loads that wait on behalf of the next. */
int c2c_finding__share_waits(struct c2c_finding *finding);
/* Likewise those of writes to bytes that other threads seldom read. */
int c2c_finding__discount_glances(struct c2c_finding *finding, u32 line_size);
bool c2c_finding__has_two_writers(const struct c2c_finding *finding, u64 min_samples);
void c2c_finding__delete(struct c2c_finding *finding);

const char *c2c_verdict__name(enum c2c_verdict verdict);

/* For the sites of a line that has been explained: "net.c:41", or NULL. */
const char *c2c_site__source_line(const struct c2c_model *model, struct c2c_site *site);
/* That, or else the function, or else the address. */
int c2c_site__describe(const struct c2c_model *model, struct c2c_site *site, char *buf,
		       size_t size);

static inline u64 c2c_tally__false(const struct c2c_tally *tally)
{
	return tally->nr[C2C_OVERLAP_OTHER_BYTES] + tally->nr[C2C_OVERLAP_BOTH] / 2;
}

static inline u64 c2c_tally__true(const struct c2c_tally *tally)
{
	return tally->nr[C2C_OVERLAP_SAME_BYTES] + (tally->nr[C2C_OVERLAP_BOTH] + 1) / 2;
}

static inline void c2c_tally__add(struct c2c_tally *tally, const struct c2c_tally *more)
{
	for (int i = 0; i < C2C_OVERLAP_MAX; i++)
		tally->nr[i] += more->nr[i];
}

#endif /* __PERF_C2C_FINDING_H */
