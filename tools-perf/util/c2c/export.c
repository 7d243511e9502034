// SPDX-License-Identifier: GPL-2.0
/* 'perf c2c export'. A column, once released, keeps its name and its meaning. */
#include <errno.h>
#include <sys/mman.h>
#include <linux/kernel.h>
#include "util/dso.h"
#include "util/evsel.h"
#include "util/fput.h"
#include "util/map.h"
#include "util/maps.h"
#include "util/printable.h"
#include "util/sample.h"
#include "util/session.h"
#include "util/symbol.h"
#include "util/thread.h"
#include "export.h"

static const char * const ops[MEM_OP_MAX] = {
	[MEM_OP_NONE]		= "none",
	[MEM_OP_LOAD]		= "load",
	[MEM_OP_STORE]		= "store",
	[MEM_OP_LOAD_STORE]	= "load_store",
	[MEM_OP_PREFETCH]	= "prefetch",
	[MEM_OP_EXEC]		= "exec",
};

static const char * const levels[MEM_LEVEL_MAX] = {
	[MEM_LEVEL_L0]		= "l0",
	[MEM_LEVEL_L1]		= "l1",
	[MEM_LEVEL_LFB]		= "fill_buffer",
	[MEM_LEVEL_L2]		= "l2",
	[MEM_LEVEL_L2_MHB]	= "l2_miss_buffer",
	[MEM_LEVEL_L3]		= "l3",
	[MEM_LEVEL_ANY_CACHE]	= "any_cache",
	[MEM_LEVEL_L4]		= "l4",
	[MEM_LEVEL_MSC]		= "memory_side_cache",
	[MEM_LEVEL_RAM]		= "ram",
	[MEM_LEVEL_PMEM]	= "pmem",
	[MEM_LEVEL_CXL]		= "cxl",
	[MEM_LEVEL_IO]		= "io",
	[MEM_LEVEL_UNCACHED]	= "uncached",
};

static const char * const distances[MEM_DIST_MAX] = {
	[MEM_DIST_LOCAL]	 = "local",
	[MEM_DIST_THIS_NODE]	 = "this_node",
	[MEM_DIST_OTHER_CORE]	 = "other_core",
	[MEM_DIST_ELSEWHERE]	 = "other_core_or_cluster",
	[MEM_DIST_OTHER_CLUSTER] = "other_cluster",
	[MEM_DIST_REMOTE]	 = "remote",
	[MEM_DIST_REMOTE_FAR]	 = "remote_far",
	[MEM_DIST_NODE]		 = "remote_node",
	[MEM_DIST_SOCKET]	 = "remote_socket",
	[MEM_DIST_BOARD]	 = "remote_board",
	[MEM_DIST_HOPS_4]	 = "remote_hops_4",
	[MEM_DIST_HOPS_5]	 = "remote_hops_5",
	[MEM_DIST_HOPS_6]	 = "remote_hops_6",
};

static const char * const snoops[MEM_SNOOP_MAX] = {
	[MEM_SNOOP_NONE]	 = "none",
	[MEM_SNOOP_NONE_OR_MISS] = "none_or_miss",
	[MEM_SNOOP_MISS]	 = "miss",
	[MEM_SNOOP_HIT]		 = "hit",
	[MEM_SNOOP_HITM]	 = "hitm",
};

/* Returns whether a value is to follow. */
static bool begin_csv_field(struct c2c_export *export, const char *column)
{
	if (export->in_row)
		fput_char(export->fp, ',');
	export->in_row = true;
	if (export->in_header)
		fput_str(export->fp, 0, column);
	return !export->in_header;
}

static void put_csv_text(FILE *fp, const char *text)
{
	fput_char(fp, '"');
	/* A spreadsheet would run it. */
	if (*text && strchr("=+-@", *text))
		fput_char(fp, '\'');
	for (; *text; text += printable_len(text) ?: 1) {
		if (*text == '"')
			fput_char(fp, '"');
		fput_printable(fp, text, 1);
	}
	fput_char(fp, '"');
}

static void put_text(struct c2c_export *export, const char *column, const char *text)
{
	if (export->json_lines)
		json__string(&export->json, column, text);
	else if (begin_csv_field(export, column) && text)
		put_csv_text(export->fp, text);
}

static void put_number(struct c2c_export *export, const char *column, bool known, s64 value)
{
	if (!known)
		put_text(export, column, NULL);
	else if (export->json_lines)
		json__signed(&export->json, column, value);
	else if (begin_csv_field(export, column))
		fput_signed(export->fp, 0, value);
}

static void put_flag(struct c2c_export *export, const char *column, bool value)
{
	if (export->json_lines)
		json__bool(&export->json, column, value);
	else if (begin_csv_field(export, column))
		fput_str(export->fp, 0, value ? "true" : "false");
}

/* Databases guess a column's type from its first rows, and a kernel address fits no BIGINT. */
static void put_word(struct c2c_export *export, const char *column, u64 value)
{
	put_number(export, column, value, value);
}

static const char *symbol_name(struct map *map, u64 addr)
{
	struct symbol *sym = map ? map__find_symbol(map, map__map_ip(map, addr)) : NULL;

	return sym ? sym->name : NULL;
}

/* What of .bss is beyond the last page of its file is in the anonymous map that follows. */
static const char *variable_name(const struct c2c_task *task, struct map *map, u64 addr)
{
	const char *name;

	if (!map || map__mapping_type(map) == MAPPING_TYPE__DSO || dso__kernel(map__dso(map)))
		return symbol_name(map, addr);

	map = maps__find(thread__maps(task->thread), map__start(map) - 1);
	name = map && (map__prot(map) & PROT_WRITE) ? symbol_name(map, addr) : NULL;
	map__put(map);
	return name;
}

static const char *map_name(struct map *map)
{
	return map ? dso__long_name(map__dso(map)) : NULL;
}

struct row {
	const struct perf_sample	*sample;
	const struct c2c_task		*task;
	struct map			*code, *data;
	struct mem_source		 src;
	int				 cpu_node, memory_node;
};

static void put_row(struct c2c_export *export, const struct row *row)
{
	const struct perf_sample *sample = row->sample;
	const struct mem_source *src = &row->src;

	if (export->json_lines)
		json__open(&export->json, NULL, '{');

	put_number(export, "time", sample->time != (u64)-1, sample->time);
	put_number(export, "cpu", sample->cpu != (u32)-1, sample->cpu);
	put_number(export, "cpu_node", row->cpu_node >= 0, row->cpu_node);
	put_number(export, "pid", sample->pid != (u32)-1, sample->pid);
	put_number(export, "tid", sample->tid != (u32)-1, sample->tid);
	put_text(export, "comm", row->task->comm);
	put_text(export, "event", sample->evsel ? evsel__name(sample->evsel) : NULL);
	put_number(export, "period", true, sample->period);
	put_word(export, "ip", sample->ip);
	put_text(export, "dso", map_name(row->code));
	put_text(export, "symbol", symbol_name(row->code, sample->ip));
	put_word(export, "addr", sample->addr);
	put_text(export, "mapping", map_name(row->data));
	put_text(export, "variable", variable_name(row->task, row->data, sample->addr));
	put_word(export, "phys_addr", sample->phys_addr);
	put_number(export, "memory_node", row->memory_node >= 0, row->memory_node);
	put_word(export, "latency", sample->weight);

	put_text(export, "op", ops[src->op]);
	put_text(export, "source", c2c_bucket__key(c2c_bucket__of(src, sample->addr)));
	put_text(export, "level", levels[src->level]);
	put_flag(export, "miss", src->miss);
	put_text(export, "distance", distances[src->distance]);
	put_number(export, "region", src->region, src->region);
	put_text(export, "snoop", snoops[src->snoop]);
	put_flag(export, "other_core", src->other_core);
	put_flag(export, "locked", src->lock == MEM_LOCK_YES);
	put_flag(export, "tlb_miss", src->tlb & MEM_TLB_MISS);
	put_flag(export, "blocked", src->block);
	put_word(export, "data_src", sample->data_src);

	if (export->json_lines)
		json__close(&export->json, '}');
	else
		fput_char(export->fp, '\n');
	export->in_row = false;
}

static int node_of_cpu(struct c2c_model *model, u32 cpu)
{
	/* Only of a whole recording does the lack of a topology mean one node. */
	if (model->data.cut_short && !perf_session__env(model->session)->nr_numa_nodes)
		return -1;
	return node_map__of_cpu(&model->nodes, cpu);
}

static int export_sample(struct c2c_sink *sink, struct c2c_model *model,
			 const struct perf_sample *sample, struct machine *machine)
{
	struct c2c_export *export = container_of(sink, struct c2c_export, sink);
	struct c2c_tasks *tasks = &model->tasks;
	struct c2c_lookups *lookups = c2c_tasks__lookups(tasks, machine, sample);
	const struct c2c_range *code = lookups ? c2c_tasks__code(tasks, lookups, sample->ip) : NULL;
	const struct c2c_range *data = code ? c2c_tasks__data(tasks, lookups, sample->addr) : NULL;

	if (!data)
		return -ENOMEM;

	put_row(export, &(struct row) {
		.sample		= sample,
		.task		= c2c_task(tasks, lookups->task),
		.code		= c2c_region(tasks, code->region)->map,
		.data		= c2c_region(tasks, data->region)->map,
		.src		= mem_source__classify(sample->data_src),
		.cpu_node	= node_of_cpu(model, sample->cpu),
		.memory_node	= sample->phys_addr ?
				  node_map__of_phys_addr(&model->nodes, sample->phys_addr) : -1,
	});

	/* Closing the output tells why. An error from here would be blamed on the input. */
	if (ferror(export->fp))
		session_done = 1;
	return 0;
}

void c2c_export__init(struct c2c_export *export, FILE *fp, bool json_lines)
{
	static const struct perf_sample no_sample;
	static const struct c2c_task no_task;

	*export = (struct c2c_export) {
		.sink.sample	= export_sample,
		.fp		= fp,
		.json_lines	= json_lines,
		.json.fp	= fp,
		.in_header	= true,
	};
	if (!json_lines)
		put_row(export, &(struct row) { .sample = &no_sample, .task = &no_task });
	export->in_header = false;
}
