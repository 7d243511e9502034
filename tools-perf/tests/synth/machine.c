// SPDX-License-Identifier: GPL-2.0
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <perf/cpumap.h>

#include "fail.h"
#include "machine.h"

void synth_machine__init(struct synth_machine *m, const char *arch, u32 nr_cpus, u64 midr)
{
	if (!nr_cpus || nr_cpus > SYNTH_MAX_CPUS)
		synth_fail("cpus must be from 1 to %d", SYNTH_MAX_CPUS);

	*m = (struct synth_machine) {
		.arch		= arch ?: midr ? "aarch64" : "x86_64",
		.line_size	= 64,
		.nr_cpus	= nr_cpus,
		.cpus		= synth_calloc(nr_cpus, sizeof(*m->cpus)),
		.fields		= SYNTH_DEFAULT_FIELDS,
		.spe_version	= midr ? 2 : 0,
		.spe_tick	= 1,
	};
	for (u32 cpu = 0; cpu < nr_cpus; cpu++)
		m->cpus[cpu].midr = midr;
}

void synth_machine__exit(struct synth_machine *m)
{
	for (u32 i = 0; i < m->nr_nodes; i++)
		free(m->nodes[i].cpus);
	free(m->cpus);
}

static struct perf_cpu_map *parse_cpus(const struct synth_machine *m, const char *list)
{
	struct perf_cpu_map *map = perf_cpu_map__new(list);

	if (!map || perf_cpu_map__max(map).cpu >= (int)m->nr_cpus)
		synth_fail("'%s' is not a list of this machine's %u CPUs", list, m->nr_cpus);
	return map;
}

void synth_machine__add_node(struct synth_machine *m, u32 id, const char *cpus, u64 memory)
{
	struct perf_cpu_map *map = parse_cpus(m, cpus);
	struct perf_cpu cpu;
	unsigned int idx;

	if (m->nr_nodes == SYNTH_MAX_NODES)
		synth_fail("more than %d nodes", SYNTH_MAX_NODES);
	if (memory % SYNTH_MEMORY_BLOCK)
		synth_fail("memory must be a multiple of %lluM", SYNTH_MEMORY_BLOCK >> 20);

	perf_cpu_map__for_each_cpu_skip_any(cpu, idx, map)
		m->cpus[cpu.cpu].node = m->nr_nodes;
	perf_cpu_map__put(map);

	m->nodes[m->nr_nodes++] = (struct synth_node) {
		.id	= id,
		.memory	= memory,
		.cpus	= synth_strdup(cpus),
	};
}

void synth_machine__add_nodes(struct synth_machine *m, u32 nr, u64 memory)
{
	if (!nr || nr > m->nr_cpus)
		synth_fail("nodes must be from 1 to the number of CPUs");

	for (u32 i = 0; i < nr; i++) {
		char cpus[32];

		snprintf(cpus, sizeof(cpus), "%u-%u",
			 i * m->nr_cpus / nr, (i + 1) * m->nr_cpus / nr - 1);
		synth_machine__add_node(m, i, cpus, memory);
	}
}

void synth_machine__set_midr(struct synth_machine *m, const char *cpus, u64 midr, u64 events)
{
	struct perf_cpu_map *map = parse_cpus(m, cpus);
	struct perf_cpu cpu;
	unsigned int idx;

	perf_cpu_map__for_each_cpu_skip_any(cpu, idx, map) {
		m->cpus[cpu.cpu].midr = midr;
		m->cpus[cpu.cpu].spe_events = events;
	}
	perf_cpu_map__put(map);
}

struct perf_event_attr *synth_machine__add_event(struct synth_machine *m, const char *name)
{
	if (m->nr_events == SYNTH_MAX_EVENTS)
		synth_fail("more than %d events", SYNTH_MAX_EVENTS);

	m->events[m->nr_events] = (struct synth_event) {
		.name = name,
		.attr = {
			.type		= PERF_TYPE_RAW,
			.size		= sizeof(struct perf_event_attr),
			.sample_period	= 1,
			.sample_type	= m->fields,
			.read_format	= PERF_FORMAT_ID,
			.disabled	= 1,
			.inherit	= 1,
			.sample_id_all	= 1,
		},
	};
	return &m->events[m->nr_events++].attr;
}

static void add_pebs_events(struct synth_machine *m)
{
	struct perf_event_attr *attr;

	attr = synth_machine__add_event(m, "cpu/mem-loads,ldlat=30/P");
	attr->config = 0x1cd;
	attr->config1 = 30;
	attr->precise_ip = 3;

	attr = synth_machine__add_event(m, "cpu/mem-stores/P");
	attr->config = 0x82d0;
	attr->precise_ip = 3;
}

static void add_spe_events(struct synth_machine *m)
{
	u64 fields = m->fields & ~(PERF_SAMPLE_WEIGHT_TYPE | PERF_SAMPLE_PERIOD |
				   PERF_SAMPLE_CALLCHAIN);
	struct perf_event_attr *attr;

	attr = synth_machine__add_event(m,
			"arm_spe_0/ts_enable=1,pa_enable=1,load_filter=1,store_filter=1/");
	attr->type = SYNTH_SPE_PMU_TYPE;
	attr->config = 0x600000003;
	attr->sample_period = 4096;
	attr->sample_type = fields;

	attr = synth_machine__add_event(m, "dummy:u");
	attr->type = PERF_TYPE_SOFTWARE;
	attr->config = PERF_COUNT_SW_DUMMY;
	attr->sample_type = fields & ~(PERF_SAMPLE_DATA_SRC | PERF_SAMPLE_PHYS_ADDR);
}

void synth_machine__complete(struct synth_machine *m)
{
	struct perf_event_attr *tracking;
	u64 id_field = 0;

	if (!m->nr_nodes)
		synth_machine__add_nodes(m, 1, 64ULL << 30);

	if (m->spe_version)
		add_spe_events(m);
	else if (!m->nr_events)
		add_pebs_events(m);

	/* A reader has to find the ID before it knows the layout of a record. */
	for (u32 i = 1; i < m->nr_events && id_field != PERF_SAMPLE_IDENTIFIER; i++) {
		bool same = m->events[i].attr.sample_type == m->events[0].attr.sample_type;

		id_field = same ? PERF_SAMPLE_ID : PERF_SAMPLE_IDENTIFIER;
	}
	for (u32 i = 0; i < m->nr_events; i++)
		m->events[i].attr.sample_type |= id_field;

	tracking = &m->events[synth_machine__tracking_event(m)].attr;
	tracking->mmap = 1;
	tracking->mmap2 = 1;
	tracking->mmap_data = 1;
	tracking->comm = 1;
	tracking->comm_exec = 1;
	tracking->task = 1;
}

u32 synth_machine__event_for(const struct synth_machine *m, u64 data_src)
{
	const char *op = data_src & PERF_MEM_S(OP, STORE) ? "store" : "load";

	for (u32 i = 0; i < m->nr_events; i++) {
		if (strstr(m->events[i].name, op))
			return i;
	}
	return 0;
}
