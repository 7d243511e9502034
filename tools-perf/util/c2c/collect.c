// SPDX-License-Identifier: GPL-2.0
/* The one pass over a recording. */
#include <elf.h>
#include <errno.h>
#include <pthread.h>
#include <sys/mman.h>
#include <linux/bitmap.h>
#include <linux/err.h>
#include <linux/kernel.h>
#include "util/cacheline.h"
#include "util/callchain.h"
#include "util/debug.h"
#include "util/dso-image.h"
#include "util/event.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/header.h"
#include "util/mem-estimate.h"
#include "util/sample.h"
#include "util/session.h"
#include "util/symbol.h"
#include "layout.h"
#include "model.h"

static struct c2c_model *tool_to_model(const struct perf_tool *tool)
{
	return container_of((struct perf_tool *)tool, struct c2c_model, tool);
}

static int setup_callchains(struct c2c_model *model)
{
	u64 sample_type = evlist__combined_sample_type(model->session->evlist);

	if (model->opts.stitch_lbr && !(sample_type & PERF_SAMPLE_BRANCH_STACK))
		ui__warning("--stitch-lbr needs a recording made with --call-graph lbr.\n");
	else
		model->chains.stitch_lbr = model->opts.stitch_lbr;

	if (!(sample_type & (PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_BRANCH_STACK |
			     PERF_SAMPLE_STACK_USER)) ||
	    callchain_param.mode == CHAIN_NONE || model->opts.stats_only) {
		symbol_conf.use_callchain = false;
		return 0;
	}

	model->has_callchains = true;
	symbol_conf.use_callchain = true;
	callchain_param_setup(sample_type, perf_session__e_machine(model->session, NULL));
	callchain_param.min_percent = 0;
	return callchain_register_param(&callchain_param) < 0 ? -EINVAL : 0;
}

/* Beside hardware samples, estimated ones only tell who else uses a line. */
static bool is_estimated(struct evlist *evlist)
{
	bool estimated = false;
	struct evsel *evsel;

	evlist__for_each_entry(evlist, evsel) {
		if (evsel__has_estimated_addresses(evsel))
			estimated = true;
		else if (!evsel__is_dummy_event(evsel) &&
			 (evsel->core.attr.sample_type & PERF_SAMPLE_DATA_SRC))
			return false;
	}
	return estimated;
}

static int setup(struct c2c_model *model)
{
	struct perf_env *env = perf_session__env(model->session);
	int err;

	model->estimated = is_estimated(model->session->evlist);
	cacheline_size__use_recorded(env);
	model->line_size = (u64)cacheline_size() << model->opts.double_cl;
	err = node_map__init(&model->nodes, env);
	if (err)
		return err;

	model->cpus = bitmap_zalloc(model->nodes.nr_cpus);
	model->cpu_nodes = bitmap_zalloc(model->nodes.nr_nodes);
	model->memory_nodes = bitmap_zalloc(model->nodes.nr_nodes);
	if (!model->cpus || !model->cpu_nodes || !model->memory_nodes)
		return -ENOMEM;

	/* SPE tells that a peer had the line, but on few CPUs whether it was modified. */
	if (model->opts.display == C2C_DISPLAY_DEFAULT) {
		bool arm64 = perf_env__e_machine(env, /*e_flags=*/NULL) == EM_AARCH64;

		model->opts.display = arm64 ? C2C_DISPLAY_PEER : C2C_DISPLAY_TOT_HITM;
	}
	return c2c_filter__init(&model->filter, model->session, model->opts.times,
				model->opts.cpus) ?: setup_callchains(model);
}

/* A pipe describes its machine and its events in records, ahead of all others. */
static int start(struct c2c_model *model)
{
	return model->line_size ? 0 : setup(model);
}

static u32 findnew_source(struct c2c_model *model, const struct perf_sample *sample)
{
	struct c2c_source *source;
	typeof(source->key) key = { sample->data_src, sample->evsel->core.idx };
	bool added;
	u32 index;

	index = c2c_table__findnew(&model->sources, struct c2c_source, &key, &added);
	if (added && index != C2C_NONE) {
		struct c2c_stats one = {};

		source = c2c_source(model, index);
		source->evsel = sample->evsel;
		source->src = mem_source__classify(sample->data_src);
		c2c_stats__count(&one, &source->src, /*has_addr=*/true, /*has_map=*/true, 1);
		source->is_access = one.load || one.store;
		source->contended = source->src.other_core || (one.store && source->src.miss) ||
				    model->estimated;
		for (int display = 0; display < C2C_DISPLAY_DEFAULT; display++)
			source->displays |= c2c_display__count(display, &one) << display;
	}
	return index;
}

static void suspect(struct c2c_suspicion *suspicion, const struct c2c_source *source,
		    const struct c2c_sample *access)
{
	if (source->src.other_core) {
		suspicion->nr_moved++;
		suspicion->stall += access->period * access->weight;
	} else {
		suspicion->nr_missed++;
	}
}

static int add_candidate(struct c2c_model *model, const struct c2c_source *source,
			 const struct c2c_sample *access)
{
	struct c2c_line_key key = c2c_line_key(model, access);
	u32 index = c2c_table__findnew(&model->candidates, struct c2c_candidate, &key, NULL);
	struct c2c_candidate *candidate;

	if (index == C2C_NONE)
		return -ENOMEM;

	candidate = c2c_table__at(&model->candidates, struct c2c_candidate, index);
	for (int display = 0; display < C2C_DISPLAY_DEFAULT; display++)
		candidate->nr[display] += (source->displays >> display) & 1;
	suspect(&candidate->suspicion, source, access);
	suspect(&model->suspicion, source, access);
	return 0;
}

/* Returns 1 if the sample is to be left out. */
static int filter_sample(struct c2c_model *model, const struct perf_sample *sample,
			 struct machine *machine)
{
	struct c2c_tasks *tasks = &model->tasks;
	const struct c2c_range *code;
	struct c2c_lookups *lookups;

	if (!c2c_filter__passes(&model->filter, sample))
		return 1;
	if (!model->filter.by_code)
		return 0;

	lookups = c2c_tasks__lookups(tasks, machine, sample);
	code = lookups ? c2c_tasks__code(tasks, lookups, sample->ip) : NULL;
	if (!code)
		return -ENOMEM;

	return !c2c_filter__passes_code(c2c_task(tasks, lookups->task),
					c2c_region(tasks, code->region)->map);
}

static int process_sample(const struct perf_tool *tool, union perf_event *event __maybe_unused,
			  struct perf_sample *sample, struct machine *machine)
{
	struct c2c_model *model = tool_to_model(tool);
	const struct c2c_range *code, *data;
	struct c2c_lookups *lookups;
	struct c2c_source *source;
	struct c2c_sample access;
	u32 index;
	int err;

	err = start(model) ?: filter_sample(model, sample, machine);
	if (err) {
		model->nr_filtered++;
		return min(err, 0);
	}
	if (model->opts.sink)
		return model->opts.sink->sample(model->opts.sink, model, sample, machine);

	index = findnew_source(model, sample);
	if (index == C2C_NONE)
		return -ENOMEM;

	source = c2c_source(model, index);
	model->time += sample->period;
	if (!source->is_access || !sample->addr) {
		source->nr[C2C_NO_ADDRESS]++;
		return 0;
	}

	lookups = c2c_tasks__lookups(&model->tasks, machine, sample);
	code = lookups ? c2c_tasks__code(&model->tasks, lookups, sample->ip) : NULL;
	data = code ? c2c_tasks__data(&model->tasks, lookups, sample->addr) : NULL;
	if (!data)
		return -ENOMEM;

	source->nr[code->mapped && data->mapped ? C2C_MAPPED : C2C_UNMAPPED]++;
	access = (struct c2c_sample) {
		.addr		= sample->addr,
		.data		= data->region,
		.ip		= sample->ip,
		.code		= code->region,
		.task		= lookups->task,
		.source		= index,
		.cpu		= (u64)sample->cpumode << 32 | sample->cpu,
		.time		= sample->time,
		.period		= sample->period ?: 1,
		.weight		= sample->weight,
		.phys_addr	= sample->phys_addr,
	};
	c2c_life__extend(&c2c_task(&model->tasks, access.task)->life, access.time);
	source->period += access.period;
	source->stall += access.period * access.weight;

	if (model->has_callchains)
		err = c2c_chains__add(&model->chains, &model->tasks, lookups, sample,
				      &access.chain);
	if (!err && source->contended)
		err = add_candidate(model, source, &access);
	return err ?: c2c_log__append(&model->log, &access);
}

static int process_sideband(const struct perf_tool *tool, union perf_event *event,
			    struct perf_sample *sample, struct machine *machine)
{
	struct c2c_tasks *tasks = &tool_to_model(tool)->tasks;
	u16 misc = event->header.misc;

	c2c_tasks__changed(tasks);
	if (event->header.type == PERF_RECORD_COMM && (misc & PERF_RECORD_MISC_COMM_EXEC))
		c2c_tasks__exec(tasks, machine, event->comm.pid, event->comm.tid);
	else if (event->header.type == PERF_RECORD_MMAP && !(misc & PERF_RECORD_MISC_MMAP_DATA))
		c2c_chains__code_changed(tasks, machine, event->mmap.pid, event->mmap.tid);
	else if (event->header.type == PERF_RECORD_MMAP2 && (event->mmap2.prot & PROT_EXEC))
		c2c_chains__code_changed(tasks, machine, event->mmap2.pid, event->mmap2.tid);

	return start(tool_to_model(tool)) ?: perf_event__process(tool, event, sample, machine);
}

static void init_tool(struct perf_tool *tool, const struct c2c_options *opts)
{
	perf_tool__init(tool, /*ordered_events=*/true);
	tool->ordering_requires_timestamps = true;
	/* Stitching continues a thread's previous sample. */
	tool->relaxed_order	= !opts->stitch_lbr && !opts->sink;
	tool->sample		= process_sample;
	tool->mmap		= process_sideband;
	tool->mmap2		= process_sideband;
	tool->comm		= process_sideband;
	tool->fork		= process_sideband;
	tool->exit		= process_sideband;
	tool->ksymbol		= process_sideband;
	tool->lost		= perf_event__process_lost;
	tool->attr		= perf_event__process_attr;
	tool->feature		= perf_event__process_feature;
	tool->event_update	= perf_event__process_event_update;
	tool->build_id		= perf_event__process_build_id;
	tool->id_index		= perf_event__process_id_index;
	tool->auxtrace_info	= perf_event__process_auxtrace_info;
	tool->auxtrace		= perf_event__process_auxtrace;
	tool->auxtrace_error	= perf_event__process_auxtrace_error;
}

int c2c_model__open(struct c2c_model *model, const struct c2c_options *opts, const char *path)
{
	struct perf_session *session;

	*model = (struct c2c_model) {
		.opts	= *opts,
		.data	= { .mode = PERF_DATA_MODE_READ, .path = path, .force = symbol_conf.force },
		/* From a trace, one sample for each access and no others. */
		.itrace	= { .set = true, .mem = true, .default_no_sample = true },
		.images	= dso_images__new(),
	};
	model->layouts = model->images ? c2c_layout_cache__new(model->images) : NULL;
	if (!model->layouts || c2c_tasks__init(&model->tasks))
		return -ENOMEM;

	init_tool(&model->tool, opts);
	session = perf_session__new(&model->data, &model->tool);
	if (IS_ERR(session))
		return PTR_ERR(session);

	model->session = session;
	session->itrace_synth_opts = &model->itrace;
	return symbol__init(perf_session__env(session));
}

static void *count_origins(void *data)
{
	struct c2c_model *model = data;
	long err = model->opts.stats_only ? 0 : c2c_origins__init(&model->origins, model);

	return (void *)err;
}

/* Both go through the log, and neither needs the other. */
static int read_log(struct c2c_model *model)
{
	void *origins_err;
	pthread_t thread;
	bool threaded = !pthread_create(&thread, NULL, count_origins, model);
	int err = c2c_model__pick_lines(model) ?: c2c_model__rank_lines(model);

	if (threaded)
		pthread_join(thread, &origins_err);
	else
		origins_err = count_origins(model);
	return err ?: (long)origins_err;
}

int c2c_model__read(struct c2c_model *model)
{
	struct c2c_source *source;
	int err;

	err = perf_session__process_events(model->session) ?: start(model);
	if (err)
		return err;

	c2c_table__for_each(&model->sources, source) {
		for (int i = 0; i < C2C_ADDRESSING_MAX; i++)
			c2c_stats__count(&model->stats, &source->src, i != C2C_NO_ADDRESS,
					 i == C2C_MAPPED, source->nr[i]);

		model->period += source->period;
		model->stall += source->stall;
		if (!mem_source__is_load(&source->src)) {
			model->store_period += source->period;
			/* Some kernels give a store that was not timed a weight of 1. */
			model->stores_timed |= source->stall > source->period;
		}
	}
	return read_log(model);
}

void c2c_model__exit(struct c2c_model *model)
{
	c2c_model__free_lines(model);
	c2c_origins__exit(&model->origins);
	c2c_table__exit(&model->candidates);
	c2c_table__exit(&model->sources);
	c2c_log__exit(&model->log);
	c2c_filter__exit(&model->filter);
	c2c_layout_cache__delete(model->layouts);
	dso_images__delete(model->images);
	c2c_chains__exit(&model->chains);
	c2c_tasks__exit(&model->tasks);
	bitmap_free(model->cpus);
	bitmap_free(model->cpu_nodes);
	bitmap_free(model->memory_nodes);
	node_map__exit(&model->nodes);
	perf_session__delete(model->session);
}
