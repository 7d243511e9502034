/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_MMAP_LIMITS_H
#define __PERF_MMAP_LIMITS_H

#include <stdbool.h>
#include <linux/types.h>

struct perf_env;
struct perf_pmu;

/* What the machine and the kernel allow, in bytes. UINT64_MAX is no limit. */
struct mmap_limits {
	u64 page_size;
	u64 max_data_size;
	u64 max_aux_size;
	u64 memory;		/* available now, on the nodes that perf may use */
	u64 mlock_per_cpu;	/* perf_event_mlock_kb, shared by a user's processes */
	u64 mlock_rlimit;
	unsigned int nr_online_cpus;
};

/* @aux_pmu is NULL without an AUX area. @err is the errno of the failed mmap(). */
void mmap_limits__read(struct mmap_limits *limits, const struct perf_pmu *aux_pmu,
		       bool aux_overwrite, struct perf_env *env, int err);

#endif /* __PERF_MMAP_LIMITS_H */
