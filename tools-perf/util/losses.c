// SPDX-License-Identifier: GPL-2.0
/* The share of a recording that did not fit in its buffers. */
#include <linux/kernel.h>
#include "data.h"
#include "debug.h"
#include "evlist.h"
#include "losses.h"
#include "session.h"

bool evlist__describe_losses(struct evlist *evlist, char text[LOSSES_TEXT_SIZE])
{
	const struct events_stats *stats = evlist__stats(evlist);
	/* perf record may report the same losses in both ways. */
	u64 lost = max(stats->total_lost, stats->total_lost_samples);
	u64 sampled = stats->nr_events[PERF_RECORD_SAMPLE];
	int len = 0;

	if (lost)
		len = scnprintf(text, LOSSES_TEXT_SIZE,
				"%.1f%% of the samples were lost while recording. ",
				100.0 * lost / (lost + sampled));
	if (stats->total_aux_lost)
		len += scnprintf(text + len, LOSSES_TEXT_SIZE - len,
				 "%.1f%% of the pieces of the trace were truncated while recording. ",
				 100.0 * stats->total_aux_lost / stats->nr_events[PERF_RECORD_AUX]);
	scnprintf(text + len, LOSSES_TEXT_SIZE - len, "A larger -m avoids that.");
	return len;
}

void perf_session__warn_of_losses(struct perf_session *session)
{
	char text[LOSSES_TEXT_SIZE];

	if (evlist__describe_losses(session->evlist, text))
		pr_warning("WARNING: %s: %s\n", session->data->path, text);
}
