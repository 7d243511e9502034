// SPDX-License-Identifier: GPL-2.0
/*
 * A seeded model of a busy server. Its threads fight over a few hot lines,
 * work on a warm set that stays in the caches, and stream through the rest.
 */
#include <stdint.h>
#include <stdlib.h>
#include <linux/kernel.h>
#include <linux/time64.h>

#include "fail.h"
#include "server.h"
#include "synth.h"

#define NODE_MEMORY	(128ULL << 30)
#define SAMPLE_PERIOD	1009
#define SAMPLES_PER_SEC	4000

struct hot_line {
	u32	last_cpu;
	bool	dirty;
};

struct model {
	struct server		server;
	u64			nr_samples;
	/* Percentages of the samples. */
	u32			hot;
	u32			warm;
	u32			stores;
	u32			nr_hot;
	u32			nr_warm;
	u32			nr_sites;
	u64			churn;
	u64			watermark;
	bool			context;

	struct hot_line		*hot_lines;
	/* The instructions that access memory, as offsets into the program. */
	u64			*sites;
	u32			*running;
	/* The lines that each thread streams through, and its longest step. */
	u64			stream_lines;
	u32			stream_step;
	/* The next CPU to be read, or nr_cpus between rounds. */
	u32			draining;
};

/* One access in the making. */
struct pick {
	struct synth_access		access;
	u32				thread;
	u32				site;
	const struct server_region	*region;
	u64				offset;
	bool				store;
};

static const u16 typical_latency[SYNTH_NR_SOURCES] = {
	[SYNTH_L1] = 6,			[SYNTH_LFB] = 40,
	[SYNTH_L2] = 16,		[SYNTH_L3] = 60,
	[SYNTH_PEER_CLEAN] = 90,	[SYNTH_PEER_DIRTY] = 120,
	[SYNTH_REMOTE_CLEAN] = 280,	[SYNTH_REMOTE_DIRTY] = 340,
	[SYNTH_DRAM] = 220,		[SYNTH_REMOTE_DRAM] = 380,
	[SYNTH_STORE_HIT] = 8,		[SYNTH_STORE_MISS] = 30,
};

static bool chance(struct server *s, u32 percent)
{
	return server__random(s, 100) < percent;
}

/* Low numbers come up more often. */
static u32 skewed(struct server *s, u32 below)
{
	return server__random(s, server__random(s, below) + 1);
}

static u32 node_of_cpu(const struct server *s, u32 cpu)
{
	return s->w->machine.cpus[cpu].node;
}

/* Scatter the pages over the nodes. The factor is prime, so no two collide. */
static u64 physical_address(const struct server *s, const struct pick *p)
{
	u64 nr_frames = s->w->machine.nr_nodes * (NODE_MEMORY / SYNTH_PAGE_SIZE);
	u64 page = 1 + p->region->first_page + p->offset / SYNTH_PAGE_SIZE;

	return page % nr_frames * 2654435761ULL % nr_frames * SYNTH_PAGE_SIZE +
	       p->offset % SYNTH_PAGE_SIZE;
}

/*
 * Give a hot or warm line a home, and pick a thread that can reach it. Of 16
 * lines two are in shared memory, one is the kernel's, and the rest private.
 */
static void pick_line(struct server *s, struct pick *p, u32 line, bool contended)
{
	u32 process = server_hash(line) % s->nr_processes;
	u32 nr_threads = server__threads_of(s, process);
	bool shared = line % 8 == 0 || (contended && nr_threads == 1);

	p->offset = (u64)line * s->w->machine.line_size;
	if (line % 16 == 15) {
		p->thread = server__random(s, s->nr_threads);
		p->region = &s->kernel;
	} else if (shared) {
		p->thread = server__random(s, s->nr_threads);
		p->region = &s->processes[p->thread % s->nr_processes].shared;
	} else {
		p->thread = process + server__random(s, nr_threads) * s->nr_processes;
		p->region = &s->processes[process].heap;
	}
}

static enum synth_source hot_source(struct server *s, struct hot_line *line, u32 cpu, bool store)
{
	struct hot_line was = *line;

	/* Most accesses are not sampled, and some of those are stores. */
	line->last_cpu = cpu;
	line->dirty = store || chance(s, 70);

	if (was.last_cpu == cpu || chance(s, 30))
		return store ? SYNTH_STORE_HIT : chance(s, 70) ? SYNTH_L1 : SYNTH_LFB;
	if (store)
		return SYNTH_STORE_MISS;
	if (node_of_cpu(s, was.last_cpu) == node_of_cpu(s, cpu))
		return was.dirty ? SYNTH_PEER_DIRTY : SYNTH_PEER_CLEAN;
	return was.dirty ? SYNTH_REMOTE_DIRTY : SYNTH_REMOTE_CLEAN;
}

/* Every third line is a lock that all threads take; the rest are falsely shared. */
static void pick_hot(struct model *m, struct pick *p)
{
	struct server *s = &m->server;
	u32 line = skewed(s, m->nr_hot), word = 0;

	pick_line(s, p, line, true);
	if (line % 3 == 2)
		p->access.atomic = chance(s, 50);
	else
		word = server_hash(p->thread) % (s->w->machine.line_size / 8);

	p->offset += 8 * word;
	p->site = server_hash(4 * line + 2 * (word % 2) + p->store) % m->nr_sites;
	p->access.source = hot_source(s, &m->hot_lines[line], s->threads[p->thread].cpu, p->store);
}

static void pick_warm(struct model *m, struct pick *p)
{
	static const enum synth_source loads[] = {
		SYNTH_L1, SYNTH_L1, SYNTH_L1, SYNTH_L1, SYNTH_LFB, SYNTH_L2, SYNTH_L2, SYNTH_L3,
	};
	struct server *s = &m->server;
	u32 line = m->nr_hot + server__random(s, m->nr_warm);
	u32 word = server__random(s, s->w->machine.line_size / 8);

	pick_line(s, p, line, false);
	p->offset += 8 * word;
	p->site = skewed(s, m->nr_sites);
	if (p->store)
		p->access.source = chance(s, 85) ? SYNTH_STORE_HIT : SYNTH_STORE_MISS;
	else
		p->access.source = loads[server__random(s, ARRAY_SIZE(loads))];
}

static void pick_stream(struct model *m, struct pick *p)
{
	struct server *s = &m->server;
	struct server_thread *thread;
	u64 line;

	p->thread = server__random(s, s->nr_threads);
	thread = &s->threads[p->thread];
	thread->cursor = (thread->cursor + 1 + server__random(s, m->stream_step)) % m->stream_lines;
	line = p->thread / s->nr_processes * m->stream_lines + thread->cursor;

	p->region = &s->processes[p->thread % s->nr_processes].stream;
	p->offset = line * s->w->machine.line_size;
	p->site = server_hash(skewed(s, 64)) % m->nr_sites;

	if (p->store)
		p->access.source = SYNTH_STORE_MISS;
	else if (chance(s, 30))
		p->access.source = SYNTH_LFB;
	else if (physical_address(s, p) / NODE_MEMORY == node_of_cpu(s, thread->cpu))
		p->access.source = SYNTH_DRAM;
	else
		p->access.source = SYNTH_REMOTE_DRAM;
}

/* Functions form a binary tree, and each site is reached from four places in it. */
static u32 pick_callers(struct model *m, const struct pick *p, u64 bias, u64 *callers)
{
	u32 node = server_hash(4 * p->site + server_hash(m->server.time) % 4) % m->nr_sites + 1;
	u32 nr = 0;

	for (; node; node /= 2)
		callers[nr++] = bias + m->sites[node - 1];
	return nr;
}

static u64 pick_latency(struct server *s, enum synth_source source)
{
	u32 typical = typical_latency[source];
	u32 latency = typical * 3 / 4 + skewed(s, typical);

	return chance(s, 2) ? latency * (2 + server__random(s, 8)) : latency;
}

/* Returns the CPU that took the sample. */
static u32 add_sample(struct model *m)
{
	struct server *s = &m->server;
	struct pick p = { .store = chance(s, m->stores), .access.context = m->context };
	struct synth_sample *sample = &p.access.sample;
	u32 share = server__random(s, 100), nr_cpus = s->w->machine.nr_cpus;
	const struct server_process *process;
	struct server_thread *thread;
	u64 callers[SYNTH_MAX_CHAIN];
	struct synth_origin at;

	if (share < m->hot)
		pick_hot(m, &p);
	else if (share < m->hot + m->warm)
		pick_warm(m, &p);
	else
		pick_stream(m, &p);

	thread = &s->threads[p.thread];
	process = &s->processes[p.thread % s->nr_processes];
	s->time += 2 + server__random(s, 2 * NSEC_PER_SEC / SAMPLES_PER_SEC / nr_cpus);
	at = (struct synth_origin) { s->time - 1, thread->cpu, process->pid, thread->tid };

	if (!m->context && m->running[at.cpu] != at.tid) {
		synth_record__switch(s->w, &at);
		m->running[at.cpu] = at.tid;
	}
	at.time++;

	if (p.region == &s->kernel)
		sample->ip = SYNTH_KERNEL_START +
			     server_hash(p.site % 256) % SYNTH_KERNEL_LEN / 4 * 4;
	else
		sample->ip = process->text_bias + m->sites[p.site];
	sample->addr = p.region->start + p.offset;
	sample->phys_addr = physical_address(s, &p);
	sample->weight = pick_latency(s, p.access.source);
	sample->period = SAMPLE_PERIOD;
	if (s->w->machine.fields & PERF_SAMPLE_CALLCHAIN) {
		sample->callers = callers;
		sample->nr_callers = pick_callers(m, &p, process->text_bias, callers);
	}
	synth_vendor__record(s->vendor, s->w, &at, &p.access);

	if (!server__random(s, 1000))
		thread->cpu = server__random(s, nr_cpus);
	return at.cpu;
}

/*
 * perf record wakes up when one ring is full enough, and reads them all while
 * the machine runs on. So each round overlaps the next in time.
 */
static void read_rings(struct model *m, u32 cpu)
{
	struct synth_writer *w = m->server.w;
	const struct synth_ring *ring = &w->rings[cpu];

	if (m->draining == w->machine.nr_cpus) {
		if (max(ring->data.len, ring->aux.len) < m->watermark)
			return;
		m->draining = 0;
	}

	synth_writer__drain(w, m->draining++);
	if (m->draining == w->machine.nr_cpus)
		synth_writer__end_round(w);
}

static void choose_sites(struct model *m)
{
	const struct synth_binary *bin = &m->server.binary;
	const struct synth_symbol **functions = synth_calloc(bin->nr_symbols, sizeof(*functions));
	const struct synth_symbol whole = { .size = SERVER_TEXT_SIZE };
	u32 nr = 0;

	for (size_t i = 0; i < bin->nr_symbols; i++) {
		if (bin->symbols[i].function && bin->symbols[i].size)
			functions[nr++] = &bin->symbols[i];
	}
	if (bin->path && !nr)
		synth_fail("%s has no functions", bin->path);

	m->sites = synth_calloc(m->nr_sites, sizeof(*m->sites));
	for (u32 i = 0; i < m->nr_sites; i++) {
		u32 nth = server__random(&m->server, nr);
		const struct synth_symbol *sym = nr ? functions[nth] : &whole;

		m->sites[i] = sym->addr + server__random(&m->server, sym->size) / 4 * 4;
	}
	free(functions);
}

static u32 count_arg(struct synth_args *args, const char *key, u32 def)
{
	u32 val = synth_args__u32(args, key, def);

	if (!val)
		synth_fail("%s must not be 0", key);
	return val;
}

static void describe_machine(struct server *s, struct synth_args *args)
{
	const struct synth_vendor *vendor = s->vendor;
	struct synth_machine *machine = &s->w->machine;

	synth_machine__init(machine, vendor->arch, synth_args__u32(args, "cpus", 64), vendor->midr);
	synth_machine__add_nodes(machine, synth_args__u32(args, "nodes", min(machine->nr_cpus, 2U)),
				 NODE_MEMORY);
	machine->cpuid = vendor->cpuid;
	machine->line_size = vendor->line_size;
	synth_machine_args(machine, args);
	if (machine->line_size < 8 || SYNTH_PAGE_SIZE % machine->line_size)
		synth_fail("line must be a power of two from 8 to %llu", SYNTH_PAGE_SIZE);

	for (size_t i = 0; i < ARRAY_SIZE(vendor->events) && vendor->events[i]; i++)
		synth_machine__add_event(machine, vendor->events[i]);
}

static void configure(struct model *m, struct synth_args *args)
{
	struct server *s = &m->server;
	const struct synth_machine *machine = &s->w->machine;
	const char *binary = synth_args__str(args, "binary", NULL);
	u64 stream = synth_args__u64(args, "stream", 16ULL << 30), step;

	s->vendor = synth_vendor__find(synth_args__str(args, "vendor", "intel"));
	describe_machine(s, args);

	s->random = server_hash(synth_args__u64(args, "seed", 1));
	s->nr_processes = count_arg(args, "processes", 8);
	s->nr_threads = max(count_arg(args, "threads", 4 * machine->nr_cpus), s->nr_processes);
	m->nr_samples = synth_args__u64(args, "samples", 1000000);
	m->hot = synth_args__u32(args, "hot", 10);
	m->warm = synth_args__u32(args, "warm", m->hot < 50 ? 50 : 100 - min(m->hot, 100U));
	m->stores = synth_args__u32(args, "stores", 30);
	m->nr_hot = count_arg(args, "hot_lines", 300);
	m->nr_warm = count_arg(args, "warm_lines", 50000);
	m->nr_sites = count_arg(args, "ips", 5000);
	m->churn = synth_args__u64(args, "churn", 0);
	m->watermark = synth_args__u64(args, "watermark", 256 << 10);
	m->context = synth_args__u64(args, "context", 1);
	synth_args__done(args);

	if ((u64)m->hot + m->warm > 100 || m->stores > 100)
		synth_fail("shares are percentages, and hot and warm add up to 100 at most");
	if (binary)
		synth_binary__read(&s->binary, binary);

	s->heap_size = roundup(((u64)m->nr_hot + m->nr_warm) * machine->line_size, SYNTH_PAGE_SIZE);
	m->stream_lines = stream / s->nr_threads / machine->line_size ?: 1;
	s->stream_size = roundup(m->stream_lines * machine->line_size * server__threads_of(s, 0),
				 SYNTH_PAGE_SIZE);

	/* At half of this on average, no thread comes round to a line again. */
	step = m->stream_lines / (m->nr_samples / s->nr_threads + 16);
	m->stream_step = step > UINT32_MAX ? UINT32_MAX : step;
}

void synth_server(struct synth_writer *w, struct synth_args *args)
{
	struct model m = { .server.w = w };
	struct server *s = &m.server;

	configure(&m, args);
	choose_sites(&m);
	m.hot_lines = synth_calloc(m.nr_hot, sizeof(*m.hot_lines));
	m.running = synth_calloc(w->machine.nr_cpus, sizeof(*m.running));
	m.draining = w->machine.nr_cpus;

	synth_writer__start(w);
	server__boot(s);

	s->time = 100ULL * NSEC_PER_SEC;
	for (u64 i = 1; i <= m.nr_samples; i++) {
		read_rings(&m, add_sample(&m));
		if (m.churn && i % m.churn == 0)
			server__churn(s);
	}
	synth_writer__finish(w);

	synth_binary__exit(&s->binary);
	free(s->processes);
	free(s->threads);
	free(m.hot_lines);
	free(m.running);
	free(m.sites);
}
