/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_C2C_ROWS_H
#define __PERF_C2C_ROWS_H

#include "model.h"

/* A load's latency goes to one of three means, by the display's idea of a transfer. */
enum c2c_mean {
	C2C_MEAN_REMOTE,
	C2C_MEAN_LOCAL,
	C2C_MEAN_OTHER,
	C2C_MEAN_MAX,
};

/* What some cells add up to. */
struct c2c_sum {
	struct c2c_stats	stats;
	u64			period;
	struct {
		u64	nr, weight;
	} latency[C2C_MEAN_MAX];
	u32			nr_cpus;
	u32			nr_phys_addrs;
	/* The next sum overwrites these sets. */
	unsigned long		*cpus, *cpu_nodes, *memory_nodes;
};

static inline int cmp_u64(u64 a, u64 b)
{
	return (a > b) - (a < b);
}

/* Fills in line->rows, once. */
int c2c_line__group(struct c2c_model *model, struct c2c_line *line);

int c2c_cells__sum(struct c2c_model *model, const struct c2c_cells *cells, struct c2c_sum *sum);
/* The part of them that ran on the CPUs of one node. */
void c2c_cells__count_node(const struct c2c_model *model, const struct c2c_cells *cells, int node,
			   struct c2c_stats *stats);
/* Sets @cpus to those of a sum that belong to one node. Returns their number. */
int c2c_sum__node_cpus(const struct c2c_model *model, const struct c2c_sum *sum, int node,
		       unsigned long *cpus);
/* Appends their call chains to @root. */
int c2c_cells__callchains(struct c2c_model *model, const struct c2c_cells *cells,
			  struct callchain_root *root);

struct c2c_site *c2c_model__site(const struct c2c_model *model, u32 index);
const char *c2c_site__srcline(struct c2c_site *site);

#endif /* __PERF_C2C_ROWS_H */
