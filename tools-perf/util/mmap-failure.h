/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_MMAP_FAILURE_H
#define __PERF_MMAP_FAILURE_H

#include <stdbool.h>
#include <linux/types.h>
#include "mmap-limits.h"

struct evlist;
struct perf_env;
struct record_opts;
struct strbuf;

/* The buffers that were asked for. Sizes are of one buffer, in bytes. */
struct mmap_request {
	u64 data_size;		/* without the control page */
	u64 aux_size;
	unsigned int nr_data;
	unsigned int nr_aux;
	bool per_thread;
	const char *aux_pmu;
};

void mmap_failure__explain(const struct mmap_request *request, const struct mmap_limits *limits,
			   int err, struct strbuf *out);

/* Tells the user why evlist__mmap_ex() failed with errno @err, and what to do. */
void mmap_failure__report(struct evlist *evlist, const struct record_opts *opts,
			  struct perf_env *env, int err);

#endif /* __PERF_MMAP_FAILURE_H */
