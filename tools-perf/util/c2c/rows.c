// SPDX-License-Identifier: GPL-2.0
/* The detail of a line, worked out when something is about to show it. */
#include <errno.h>
#include <stdlib.h>
#include <linux/bitmap.h>
#include <linux/kernel.h>
#include "util/callchain.h"
#include "util/dso.h"
#include "util/map.h"
#include "util/srcline.h"
#include "util/symbol.h"
#include "rows.h"

struct c2c_site *c2c_model__site(const struct c2c_model *model, u32 index)
{
	static const char levels[PERF_RECORD_MISC_CPUMODE_MASK + 1] = {
		[PERF_RECORD_MISC_KERNEL]	= 'k',
		[PERF_RECORD_MISC_USER]		= '.',
		[PERF_RECORD_MISC_GUEST_KERNEL]	= 'g',
		[PERF_RECORD_MISC_GUEST_USER]	= 'u',
	};
	struct c2c_site *site = c2c_table__at(&model->sites, struct c2c_site, index);

	if (site->resolved)
		return site;

	site->resolved = true;
	site->level = levels[site->key.cpumode & PERF_RECORD_MISC_CPUMODE_MASK] ?: 'H';
	site->map = c2c_region(&model->tasks, site->key.region)->map;
	site->addr = site->map ? map__map_ip(site->map, site->key.ip) : site->key.ip;
	site->sym = site->map ? map__find_symbol(site->map, site->addr) : NULL;
	return site;
}

const char *c2c_site__srcline(struct c2c_site *site)
{
	if (!site->srcline)
		site->srcline = map__srcline(site->map, site->addr, site->sym);
	return site->srcline ?: SRCLINE_UNKNOWN;
}

/* A cell, with what decides its row at hand for sorting. */
struct member {
	u64		 offset;
	u64		 key[C2C_COALESCE_MAX];
	const char	*dso;
	struct c2c_cell	*cell;
};

static void member__init(struct member *member, const struct c2c_model *model,
			 struct c2c_cell *cell)
{
	struct c2c_site *site = c2c_table__at(&model->sites, struct c2c_site, cell->key.site);
	struct c2c_task *task = c2c_task(&model->tasks, cell->key.task);
	struct map *map = c2c_region(&model->tasks, site->key.region)->map;

	*member = (struct member) { .offset = cell->key.offset, .dso = "", .cell = cell };
	for (int i = 0; i < model->opts.nr_coalesce; i++) {
		switch (model->opts.coalesce[i]) {
		case C2C_COALESCE_PID:
			member->key[i] = ~(u64)task->pid;
			break;
		case C2C_COALESCE_TID:
			member->key[i] = task->tid;
			break;
		case C2C_COALESCE_IADDR:
			member->key[i] = site->key.ip;
			/* Programs that share a line may have different code at one address. */
			fallthrough;
		case C2C_COALESCE_DSO:
			member->dso = map ? dso__long_name(map__dso(map)) : "";
			break;
		case C2C_COALESCE_MAX:
		default:
			break;
		}
	}
}

static int cmp_row_of(const struct member *a, const struct member *b)
{
	if (a->offset != b->offset)
		return cmp_u64(a->offset, b->offset);

	for (int i = 0; i < C2C_COALESCE_MAX; i++) {
		if (a->key[i] != b->key[i])
			return cmp_u64(a->key[i], b->key[i]);
	}
	return a->dso == b->dso ? 0 : strcmp(b->dso, a->dso);
}

static int cmp_members(const void *va, const void *vb)
{
	const struct member *a = va, *b = vb;

	return cmp_row_of(a, b) ?: cmp_u64(a->cell->first_time, b->cell->first_time) ?:
	       cmp_u64(a->cell->key.cpu, b->cell->key.cpu);
}

static int cmp_rows(const void *va, const void *vb)
{
	const struct c2c_row *a = va, *b = vb;

	return cmp_u64(a->offset, b->offset) ?:
	       cmp_u64(b->rank[0], a->rank[0]) ?: cmp_u64(b->rank[1], a->rank[1]) ?:
	       (a->cells.cell > b->cells.cell) - (a->cells.cell < b->cells.cell);
}

static void add_to_row(const struct c2c_model *model, struct c2c_row *row,
		       const struct c2c_cell *cell)
{
	u8 displays = c2c_source(model, cell->key.source)->displays;
	enum c2c_display display = model->opts.display;

	row->offset = cell->key.offset;
	row->cells.nr++;
	if (displays & (1 << display))
		row->rank[0] += cell->nr;
	/* Under -d lcl and -d rmt, the other kind of HITM breaks a tie. */
	else if (display != C2C_DISPLAY_PEER && (displays & (1 << C2C_DISPLAY_TOT_HITM)))
		row->rank[1] += cell->nr;
}

int c2c_line__group(struct c2c_model *model, struct c2c_line *line)
{
	u32 nr = line->cells.nr, nr_rows = 1;
	struct member *members;
	struct c2c_row *row;

	if (line->rows)
		return 0;

	members = reallocarray(NULL, nr, sizeof(*members));
	if (!members)
		return -ENOMEM;

	for (u32 i = 0; i < nr; i++)
		member__init(&members[i], model, line->cells.cell[i]);
	qsort(members, nr, sizeof(*members), cmp_members);

	for (u32 i = 1; i < nr; i++)
		nr_rows += !!cmp_row_of(&members[i - 1], &members[i]);

	line->rows = row = calloc(nr_rows, sizeof(*row));
	for (u32 i = 0; row && i < nr; i++) {
		if (i && cmp_row_of(&members[i - 1], &members[i]))
			row++;
		if (!row->cells.nr)
			row->cells.cell = &line->cells.cell[i];

		line->cells.cell[i] = members[i].cell;
		add_to_row(model, row, members[i].cell);
	}
	free(members);
	if (!line->rows)
		return -ENOMEM;

	line->nr_rows = nr_rows;
	qsort(line->rows, nr_rows, sizeof(*row), cmp_rows);
	return 0;
}

static void count_cell(const struct c2c_model *model, const struct c2c_cell *cell,
		       struct c2c_stats *stats)
{
	c2c_stats__count(stats, &c2c_source(model, cell->key.source)->src, /*has_addr=*/true,
			 /*has_map=*/true, cell->nr);
}

static void sum_latency(const struct c2c_model *model, const struct c2c_cell *cell,
			struct c2c_sum *sum)
{
	const struct c2c_source *source = c2c_source(model, cell->key.source);
	bool peer = model->opts.display == C2C_DISPLAY_PEER;
	enum c2c_mean mean = C2C_MEAN_OTHER;

	if (!mem_source__is_load(&source->src))
		return;

	if (source->displays & (1 << (peer ? C2C_DISPLAY_PEER : C2C_DISPLAY_TOT_HITM)))
		mean = mem_source__is_remote(&source->src) ? C2C_MEAN_REMOTE : C2C_MEAN_LOCAL;
	sum->latency[mean].nr += cell->nr;
	sum->latency[mean].weight += cell->weight;
}

struct phys_addr {
	u64 key;
};

int c2c_cells__sum(struct c2c_model *model, const struct c2c_cells *cells, struct c2c_sum *sum)
{
	struct node_map *nodes = &model->nodes;
	struct c2c_table phys_addrs = {};
	int err = 0;

	*sum = (struct c2c_sum) {
		.cpus		= model->cpus,
		.cpu_nodes	= model->cpu_nodes,
		.memory_nodes	= model->memory_nodes,
	};
	bitmap_zero(sum->cpus, nodes->nr_cpus);
	bitmap_zero(sum->cpu_nodes, nodes->nr_nodes);
	bitmap_zero(sum->memory_nodes, nodes->nr_nodes);

	for (u32 i = 0; i < cells->nr; i++) {
		const struct c2c_cell *cell = cells->cell[i];
		int node = node_map__of_cpu(nodes, cell->key.cpu);
		bool added = false;

		count_cell(model, cell, &sum->stats);
		sum_latency(model, cell, sum);
		sum->period += cell->period;

		if (cell->key.cpu < (u32)nodes->nr_cpus)
			sum->nr_cpus += !__test_and_set_bit(cell->key.cpu, sum->cpus);
		if (node >= 0)
			__set_bit(node, sum->cpu_nodes);

		if (cell->key.phys_addr &&
		    c2c_table__findnew(&phys_addrs, struct phys_addr, &cell->key.phys_addr,
				       &added) == C2C_NONE)
			err = -ENOMEM;
		node = added ? node_map__of_phys_addr(nodes, cell->key.phys_addr) : -1;
		if (node >= 0)
			__set_bit(node, sum->memory_nodes);
	}

	sum->nr_phys_addrs = phys_addrs.nr;
	c2c_table__exit(&phys_addrs);
	return err;
}

void c2c_cells__count_node(const struct c2c_model *model, const struct c2c_cells *cells, int node,
			   struct c2c_stats *stats)
{
	memset(stats, 0, sizeof(*stats));
	for (u32 i = 0; i < cells->nr; i++) {
		if (node_map__of_cpu(&model->nodes, cells->cell[i]->key.cpu) == node)
			count_cell(model, cells->cell[i], stats);
	}
}

int c2c_sum__node_cpus(const struct c2c_model *model, const struct c2c_sum *sum, int node,
		       unsigned long *cpus)
{
	int cpu, nr = 0;

	bitmap_zero(cpus, model->nodes.nr_cpus);
	for_each_set_bit(cpu, sum->cpus, model->nodes.nr_cpus) {
		if (node_map__of_cpu(&model->nodes, cpu) == node) {
			__set_bit(cpu, cpus);
			nr++;
		}
	}
	return nr;
}

int c2c_cells__callchains(struct c2c_model *model, const struct c2c_cells *cells,
			  struct callchain_root *root)
{
	struct callchain_cursor *cursor = get_tls_callchain_cursor();
	int err = cursor ? 0 : -ENOMEM;

	for (u32 i = 0; !err && i < cells->nr; i++) {
		const struct c2c_cell *cell = cells->cell[i];

		if (!cell->key.chain)
			continue;

		err = c2c_chains__replay(&model->chains, &model->tasks, cell->key.chain,
					 cell->key.task, c2c_source(model, cell->key.source)->evsel,
					 cursor);
		/* A call chain counts its samples by the calls to this. */
		for (u64 nr = 0; !err && nr < cell->nr; nr++)
			err = callchain_append(root, cursor, nr ? 0 : cell->period);
	}
	return err;
}
