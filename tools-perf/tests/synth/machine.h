/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_SYNTH_MACHINE_H
#define __PERF_SYNTH_MACHINE_H

#include <stdbool.h>
#include <linux/perf_event.h>
#include <linux/types.h>

#define SYNTH_MAX_EVENTS	16
/* These two are beyond what perf reads, so that a test can see it refuse. */
#define SYNTH_MAX_CPUS		16384
#define SYNTH_MAX_NODES		8192
#define SYNTH_PAGE_SIZE		4096ULL
#define SYNTH_MEMORY_BLOCK	(128ULL << 20)
#define SYNTH_SPE_PMU_TYPE	10

#define SYNTH_DEFAULT_FIELDS						\
	(PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME |		\
	 PERF_SAMPLE_ADDR | PERF_SAMPLE_CPU | PERF_SAMPLE_PERIOD |	\
	 PERF_SAMPLE_WEIGHT_STRUCT | PERF_SAMPLE_DATA_SRC | PERF_SAMPLE_PHYS_ADDR)

struct synth_event {
	const char		*name;
	struct perf_event_attr	attr;
};

/* Nodes own consecutive ranges of physical memory, in the order of their list. */
struct synth_node {
	u32		id;
	u64		memory;
	char		*cpus;
};

struct synth_cpu {
	/* Index into the nodes. Each node is also a socket with one L3. */
	u32		node;
	u64		midr;
	/* The SPE events that the CPU can filter on, and so is known to report. */
	u64		spe_events;
};

/* What the header says: the machine, and the events that were opened on it. */
struct synth_machine {
	const char		*arch;
	const char		*cpuid;
	u32			line_size;
	u32			nr_cpus;
	u32			nr_nodes;
	u32			nr_events;
	struct synth_cpu	*cpus;
	struct synth_node	nodes[SYNTH_MAX_NODES];
	struct synth_event	events[SYNTH_MAX_EVENTS];
	/* The sample type of events that do not choose their own. */
	u64			fields;
	/* Header features to leave out, as a mask of HEADER_* bits. */
	u64			omit;
	/* Version of the SPE metadata; 0 for a recording without a trace. */
	u32			spe_version;
	/* Nanoseconds per tick of the counter behind SPE timestamps. */
	u32			spe_tick;
	/* Trace buffers follow threads, and do not name a CPU. */
	bool			per_thread;
};

void synth_machine__init(struct synth_machine *m, const char *arch, u32 nr_cpus, u64 midr);
void synth_machine__exit(struct synth_machine *m);

void synth_machine__add_node(struct synth_machine *m, u32 id, const char *cpus, u64 memory);
/* Divide the CPUs evenly among @nr nodes. */
void synth_machine__add_nodes(struct synth_machine *m, u32 nr, u64 memory);
void synth_machine__set_midr(struct synth_machine *m, const char *cpus, u64 midr, u64 events);
struct perf_event_attr *synth_machine__add_event(struct synth_machine *m, const char *name);
/* Supply what has not been described, and make the events fit together. */
void synth_machine__complete(struct synth_machine *m);

/* The event that a sample with this data source belongs to, going by the names. */
u32 synth_machine__event_for(const struct synth_machine *m, u64 data_src);

/* The event that carries the side band: the dummy one, if there is a trace. */
static inline u32 synth_machine__tracking_event(const struct synth_machine *m)
{
	return m->spe_version ? m->nr_events - 1 : 0;
}

static inline u64 synth_machine__id(const struct synth_machine *m, u32 event, u32 cpu)
{
	return 100 + event * m->nr_cpus + cpu;
}

#endif /* __PERF_SYNTH_MACHINE_H */
