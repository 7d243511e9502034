/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_CUT_SHORT_H
#define __PERF_CUT_SHORT_H

#include <stdbool.h>
#include <linux/types.h>

struct evlist;
struct perf_data;
struct perf_header;
union perf_event;

/* Make @header describe only what a file of @file_size bytes has, and warn of the rest. */
void perf_header__fit_to_file(struct perf_header *header, struct perf_data *data, u64 file_size);

/* Whether @evlist has tracepoints whose formats were lost. If so, it says so. */
bool evlist__lost_formats(struct evlist *evlist, struct perf_header *header,
			  struct perf_data *data);

/* Whether an event, still in the file's byte order, needs more than the @left bytes there are. */
bool perf_event__cut_short(const union perf_event *event, u64 left, bool needs_swap);

#endif /* __PERF_CUT_SHORT_H */
