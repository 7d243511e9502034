// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>
#include <perf/cpumap.h>
#include "env.h"
#include "node-map.h"
#include "perf.h"

static void note_node(struct node_map *map, u64 node)
{
	map->nr_nodes = max(map->nr_nodes, (int)node + 1);
}

int node_map__init(struct node_map *map, struct perf_env *env)
{
	bool has_cpus = false;
	struct perf_cpu cpu;
	unsigned int idx;

	*map = (struct node_map) {
		.nr_cpus	= env->nr_cpus_avail > 0 ? env->nr_cpus_avail : MAX_NR_CPUS,
		.nr_nodes	= 1,
	};

	for (int i = 0; i < env->nr_numa_nodes; i++) {
		note_node(map, env->numa_nodes[i].node);
		perf_cpu_map__for_each_cpu_skip_any(cpu, idx, env->numa_nodes[i].map) {
			map->nr_cpus = max(map->nr_cpus, cpu.cpu + 1);
			has_cpus = true;
		}
	}
	for (int i = 0; i < env->nr_memory_nodes; i++)
		note_node(map, env->memory_nodes[i].node);

	map->cpu_node = calloc(map->nr_cpus, sizeof(*map->cpu_node));
	if (!map->cpu_node)
		return -ENOMEM;
	if (has_cpus)
		memset(map->cpu_node, -1, map->nr_cpus * sizeof(*map->cpu_node));

	/* With NUMA emulation a CPU is in several nodes. The first one counts. */
	for (int i = 0; i < env->nr_numa_nodes; i++) {
		const struct numa_node *node = &env->numa_nodes[i];

		perf_cpu_map__for_each_cpu_skip_any(cpu, idx, node->map) {
			if (cpu.cpu >= 0 && map->cpu_node[cpu.cpu] < 0)
				map->cpu_node[cpu.cpu] = node->node;
		}
	}

	if (env->nr_memory_nodes > 0 && mem2node__init(&map->memory, env)) {
		zfree(&map->cpu_node);
		return -ENOMEM;
	}
	return 0;
}

void node_map__exit(struct node_map *map)
{
	mem2node__exit(&map->memory);
	zfree(&map->cpu_node);
}

int node_map__of_phys_addr(struct node_map *map, u64 phys_addr)
{
	int node = mem2node__node(&map->memory, phys_addr);

	return node >= 0 && node < map->nr_nodes ? node : -1;
}
