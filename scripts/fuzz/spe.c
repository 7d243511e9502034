// SPDX-License-Identifier: GPL-2.0
/* An Arm SPE recording, from its metadata and its trace to samples of every kind. */
#include <linux/err.h>
#include "util/auxtrace.h"
#include "util/data.h"
#include "util/event.h"
#include "util/evsel.h"
#include "util/header.h"
#include "util/mem-source.h"
#include "util/sample.h"
#include "util/session.h"
#include "util/symbol.h"
#include "fuzzer.h"

enum {
	MODE_ITRACE	= 3,	/* an index of itrace[] */
	MODE_INJECT	= 4,
};

static int process_sample(const struct perf_tool *tool __maybe_unused,
			  union perf_event *event __maybe_unused, struct perf_sample *sample,
			  struct machine *machine)
{
	struct mem_source src = mem_source__classify(sample->data_src);

	assert(machine && sample->evsel);
	assert(src.op < MEM_OP_MAX && src.level < MEM_LEVEL_MAX && src.distance < MEM_DIST_MAX &&
	       src.snoop < MEM_SNOOP_MAX);
	return 0;
}

/* The other decoders are upstream's alone. */
static int process_info(const struct perf_tool *tool, struct perf_session *session,
			union perf_event *event)
{
	if (event->auxtrace_info.type != PERF_AUXTRACE_ARM_SPE)
		return -ENOTSUP;
	return perf_event__process_auxtrace_info(tool, session, event);
}

/* What a pipe announces is allocated before it is read. That is harmless, but trips libFuzzer. */
static s64 process_trace(const struct perf_tool *tool, struct perf_session *session,
			 union perf_event *event)
{
	if (perf_data__is_pipe(session->data) && event->auxtrace.size > (1 << 20))
		return -EFBIG;
	return perf_event__process_auxtrace(tool, session, event);
}

void accept_only_small_spe(struct perf_tool *tool)
{
	tool->auxtrace_info = process_info;
	tool->auxtrace = process_trace;
}

void fuzz_spe(const u8 *data, size_t size, u8 mode)
{
	static const char * const itrace[] = { "M", "i1ibfmtaM", "i3il4", "Mbe" };
	struct perf_data file = { .mode = PERF_DATA_MODE_READ, .path = as_file(data, size) };
	struct itrace_synth_opts opts = {};
	struct perf_session *session;
	struct perf_tool tool;

	assert(!itrace_do_parse_synth_opts(&opts, itrace[mode & MODE_ITRACE], /*unset=*/0));
	opts.inject = mode & MODE_INJECT;

	perf_tool__init(&tool, /*ordered_events=*/true);
	tool.ordering_requires_timestamps = true;
	tool.sample		= process_sample;
	tool.comm		= perf_event__process_comm;
	tool.fork		= perf_event__process_fork;
	tool.exit		= perf_event__process_exit;
	tool.attr		= perf_event__process_attr;
	tool.feature		= perf_event__process_feature;
	tool.id_index		= perf_event__process_id_index;
	tool.auxtrace_error	= perf_event__process_auxtrace_error;
	accept_only_small_spe(&tool);

	session = perf_session__new(&file, &tool);
	if (IS_ERR(session))
		return;

	session->itrace_synth_opts = &opts;
	if (!symbol__init(perf_session__env(session)))
		perf_session__process_events(session);
	perf_session__delete(session);
}
