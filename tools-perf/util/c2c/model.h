/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_C2C_MODEL_H
#define __PERF_C2C_MODEL_H

/*
 * What 'perf c2c report' knows of a recording, in three steps that each cost
 * more for a sample and see fewer of them:
 *
 * collect.c	counts every sample, logs it, and notes the lines that moved
 *		between cores.
 * lines.c	picks the lines to show, and sums their part of the log into
 *		cells.
 * rows.c	groups a line's cells and looks up symbols, when asked to.
 *
 * No result depends on the order in which samples arrive.
 */

#include <stdbool.h>
#include <linux/types.h>
#include "util/auxtrace.h"
#include "util/c2c-stats.h"
#include "util/data.h"
#include "util/mem-insn.h"
#include "util/mem-source.h"
#include "util/node-map.h"
#include "util/tool.h"
#include "chains.h"
#include "filter.h"
#include "log.h"
#include "options.h"
#include "origins.h"
#include "table.h"
#include "tasks.h"

struct c2c_finding;
struct c2c_layout_cache;
struct callchain_root;
struct evsel;
struct perf_session;
struct symbol;

enum c2c_addressing {
	C2C_NO_ADDRESS,
	C2C_UNMAPPED,
	C2C_MAPPED,
	C2C_ADDRESSING_MAX,
};

/* A data source word, as one event reported it. */
struct c2c_source {
	struct {
		u64	data_src;
		u64	evsel;
	} key;
	struct evsel		*evsel;
	struct mem_source	 src;
	bool			 is_access;	/* a load or a store */
	/* Bit n: it is a load that display n counts. */
	u8			 displays;
	/* It took the line from another core, or may have and nothing says more. */
	bool			 contended;
	u64			 nr[C2C_ADDRESSING_MAX];
	u64			 nr_shared;
	/* Of those with an address. */
	u64			 period, stall;
};

struct c2c_suspicion {
	u64	nr_moved, stall;	/* accesses known to have found it in another core */
	u64	nr_missed;		/* stores known only to have missed */
};

struct c2c_line_key {
	u64	object;
	u64	offset;
};

/* A line with a contended access. */
struct c2c_candidate {
	struct c2c_line_key	key;
	u64			nr[C2C_DISPLAY_DEFAULT];
	struct c2c_suspicion	suspicion;
	bool			judgeable;
};

/* An instruction. All but the key is valid after c2c_model__site(). */
struct c2c_site {
	struct {
		u64	ip;
		u32	region, cpumode;
	} key;
	struct map	*map;
	u64		 addr;		/* in the map */
	struct symbol	*sym;
	char		*srcline;	/* by c2c_site__srcline() */
	char		*source_line;	/* by c2c_site__source_line() */
	char		 level;		/* as in "[k]" and "[.]" */
	bool		 resolved;
	/* By c2c_line__judge(), which needs no symbols. */
	bool		 decoded;
	struct mem_insn	 insn;
};

/* The samples of a line that differ in nothing but time, period and latency. */
struct c2c_cell {
	struct {
		u32	line, offset, region;
		u32	task, cpu, site, chain, source;
		u64	phys_addr;
	} key;
	u64	nr;
	u64	period, weight, stall;	/* sums */
	u64	first_time;
	u32	rank;			/* for c2c_line__judge() */
};

struct c2c_cells {
	struct c2c_cell	**cell;		/* the earliest first, in a row */
	u32		  nr;
};

struct c2c_row {
	struct c2c_cells	cells;
	u32			offset;
	u64			rank[2];
};

/* A sample of a line that is to be diagnosed. */
struct c2c_event {
	u64	time;
	u32	cell, weight;
};

/* Fewer contended samples get no verdict. */
#define C2C_MIN_CONTENDED	10
/* Shares of the stall time that are worth a change: on one line, and spread over many. */
#define C2C_COSTLY_LINE		0.01
#define C2C_COSTLY_SPREAD	0.05

struct c2c_line {
	u64			 address;
	/* Its earliest access, whose view of it gives the address. */
	const struct c2c_cell	*first;
	struct c2c_stats	 stats;
	u64			 period;
	struct c2c_cells	 cells;
	struct c2c_row		*rows;		/* by c2c_line__group() */
	u32			 nr_rows;
	bool			 shown;		/* in the tables */

	/* From 1; 0: there is nothing to diagnose, and the rest is not valid. */
	u32			 rank;
	struct c2c_event	*events;
	u32			 nr_events;
	u64			 nr_contended, stall;
	/* What the contended samples cost, and stores without a latency might. */
	double			 share, store_share;
	struct c2c_finding	*finding;
};

struct c2c_model {
	struct perf_tool	 tool;
	struct c2c_options	 opts;
	struct perf_data	 data;
	struct itrace_synth_opts itrace;
	struct perf_session	*session;
	struct node_map		 nodes;
	u64			 line_size;	/* doubled by --double-cl */
	bool			 has_callchains;
	/* All addresses were worked out from timer samples, and no source is known. */
	bool			 estimated;

	struct c2c_filter	 filter;
	u64			 nr_filtered;
	struct c2c_tasks	 tasks;
	struct c2c_chains	 chains;
	struct c2c_log		 log;
	struct dso_images	*images;
	struct c2c_layout_cache	*layouts;
	struct c2c_table	 sources, candidates, sites, cells;

	struct c2c_stats	 stats;
	/* The lines that any load found in another core's cache. */
	struct c2c_stats	 shared_stats;
	u64			 nr_shared;

	/* Of all accesses with an address. The stall is latency times period. */
	u64			 period, store_period, stall;
	/* If estimated: the period of all samples, whatever they were doing. */
	u64			 time;
	bool			 stores_timed;
	struct c2c_suspicion	 suspicion;
	struct c2c_origins	 origins;

	/* The first nr_lines are those of the tables, the worst first. */
	struct c2c_line		*lines;
	u32			 nr_lines, nr_picked;
	/* Those that may be contended, the costliest first. */
	struct c2c_line		**ranked;
	u32			 nr_ranked;
	double			 contended_share;
	/* Of the transfers on all lines too small to matter alone. */
	double			 spread_share;
	struct c2c_cell		**cell_order;

	/* For the sets of a struct c2c_sum. */
	unsigned long		*cpus, *cpu_nodes, *memory_nodes;
};

/* Whatever this returns, c2c_model__exit() must follow. */
int c2c_model__open(struct c2c_model *model, const struct c2c_options *opts, const char *path);
int c2c_model__read(struct c2c_model *model);
void c2c_model__exit(struct c2c_model *model);

int c2c_model__pick_lines(struct c2c_model *model);
void c2c_model__free_lines(struct c2c_model *model);
int c2c_model__rank_lines(struct c2c_model *model);
bool c2c_line__is_costly(const struct c2c_model *model, const struct c2c_line *line);

static inline struct c2c_source *c2c_source(const struct c2c_model *model, u32 index)
{
	return c2c_table__at(&model->sources, struct c2c_source, index);
}

static inline struct c2c_line_key c2c_line_key(const struct c2c_model *model,
					       const struct c2c_sample *sample)
{
	const struct c2c_region *region = c2c_region(&model->tasks, sample->data);

	return (struct c2c_line_key) {
		region->object, (sample->addr + region->bias) & ~(model->line_size - 1)
	};
}

#endif /* __PERF_C2C_MODEL_H */
