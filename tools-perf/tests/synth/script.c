// SPDX-License-Identifier: GPL-2.0
/* A recording from a text that spells out every record. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <linux/bitops.h>
#include <linux/ctype.h>
#include <linux/kernel.h>
#include <linux/time64.h>

#include "util/arm-spe-decoder/arm-spe-decoder.h"
#include "util/mem-estimate.h"
#include "binary.h"
#include "fail.h"
#include "spe.h"
#include "synth.h"

#define TIME_STEP	1000
#define DEFAULT_PID	1000
#define PIE_BASE	0x555555554000ULL
/* Every field says "not available". */
#define NO_DATA_SOURCE	0x1e05080021ULL

struct mapped_binary {
	struct synth_binary	bin;
	u64			bias;
	u32			pid;
};

struct script {
	struct synth_writer	*w;
	struct synth_args	args;
	/* That of the latest record. */
	struct synth_origin	at;
	struct mapped_binary	*binaries;
	size_t			nr_binaries;
	/* The lines that describe the machine, which points into them. */
	char			**kept;
	size_t			nr_kept;
	bool			described;
	bool			started;
};

/* A number, or a symbol with an optional +offset. */
static u64 parse_address(struct script *s, const char *str)
{
	const struct mapped_binary *owner = NULL;
	const struct synth_symbol *found = NULL;
	char *name, *offset;
	u64 addr;

	if (isdigit(*str))
		return synth_parse_number(str);

	offset = name = synth_strdup(str);
	strsep(&offset, "+");

	/* The latest binary of this process, or else of any: it may be the parent. */
	for (size_t i = 0; i < s->nr_binaries; i++) {
		const struct mapped_binary *b = &s->binaries[i];
		const struct synth_symbol *sym = synth_binary__symbol(&b->bin, name);

		if (sym && (!owner || b->pid == s->at.pid || owner->pid != s->at.pid)) {
			owner = b;
			found = sym;
		}
	}
	if (!found)
		synth_fail("no binary has the symbol '%s'", name);

	addr = owner->bias + found->addr + (offset ? synth_parse_number(offset) : 0);
	free(name);
	return addr;
}

static u64 address_arg(struct script *s, const char *key, u64 def)
{
	const char *val = synth_args__str(&s->args, key, NULL);

	return val ? parse_address(s, val) : def;
}

static u8 parse_hex_byte(const char *str)
{
	if (!isxdigit(str[0]) || !isxdigit(str[1]))
		synth_fail("'%s' does not start with two hexadecimal digits", str);
	return strtoul((char []){ str[0], str[1], 0 }, NULL, 16);
}

static struct build_id parse_build_id(const char *hex)
{
	struct build_id id = {};

	for (; *hex; hex += 2) {
		if (id.size == BUILD_ID_SIZE)
			synth_fail("a build ID has at most %d bytes", BUILD_ID_SIZE);
		id.data[id.size++] = parse_hex_byte(hex);
	}
	return id;
}

/* The CPU and the thread stay as they were unless given, and time moves on. */
static struct synth_origin origin(struct script *s)
{
	struct synth_args *args = &s->args;
	struct synth_origin at;

	if (synth_args__str(args, "pid", NULL))
		s->at.tid = s->at.pid = synth_args__u32(args, "pid", 0);
	s->at.tid = synth_args__u32(args, "tid", s->at.tid);
	s->at.cpu = synth_args__u32(args, "cpu", s->at.cpu);

	at = s->at;
	at.time = synth_args__u64(args, "time", at.time + TIME_STEP);
	if (at.time)
		s->at.time = at.time;
	return at;
}

static void do_machine(struct script *s)
{
	struct synth_machine *m = &s->w->machine;
	struct synth_args *args = &s->args;
	u32 nodes = synth_args__u32(args, "nodes", 0);

	if (s->described)
		synth_fail("machine must be the first statement");

	synth_machine__init(m, synth_args__str(args, "arch", NULL),
			    synth_args__u32(args, "cpus", 4), synth_args__u64(args, "midr", 0));
	synth_machine_args(m, args);
	if (nodes)
		synth_machine__add_nodes(m, nodes, 64ULL << 30);
	if (m->spe_version) {
		m->spe_version = synth_args__u32(args, "spe_version", m->spe_version);
		m->per_thread = synth_args__u64(args, "per_thread", 0);
	}
}

static void do_node(struct script *s)
{
	struct synth_machine *m = &s->w->machine;

	synth_machine__add_node(m, synth_args__u32(&s->args, "id", m->nr_nodes),
				synth_args__str(&s->args, "cpus", ""),
				synth_args__u64(&s->args, "memory", 64ULL << 30));
}

static const struct synth_name spe_events[] = {
	{ "retired",		BIT(EV_RETIRED) },
	{ "l1d",		ARM_SPE_L1D_ACCESS },
	{ "l1d_miss",		ARM_SPE_L1D_MISS },
	{ "l2d",		ARM_SPE_L2D_ACCESS },
	{ "l2d_miss",		ARM_SPE_L2D_MISS },
	{ "llc",		ARM_SPE_LLC_ACCESS },
	{ "llc_miss",		ARM_SPE_LLC_MISS },
	{ "tlb",		ARM_SPE_TLB_ACCESS },
	{ "tlb_miss",		ARM_SPE_TLB_MISS },
	{ "remote",		ARM_SPE_REMOTE_ACCESS },
	{ "fetched",		ARM_SPE_RECENTLY_FETCHED },
	{ "snooped",		ARM_SPE_DATA_SNOOPED },
	{ "modified",		ARM_SPE_HITM },
	{ "mispredicted",	ARM_SPE_BRANCH_MISS },
	{ "not_taken",		ARM_SPE_BRANCH_NOT_TAKEN },
	{}
};

static void do_cpu(struct script *s)
{
	struct synth_machine *m = &s->w->machine;

	synth_machine__set_midr(m, synth_args__required(&s->args, "cpus"),
				synth_args__u64(&s->args, "midr", m->cpus[0].midr),
				synth_args__flags(&s->args, "events", spe_events, 0));
}

static void do_event(struct script *s)
{
	struct synth_args *args = &s->args;
	struct perf_event_attr *attr;
	u64 freq = synth_args__u64(args, "freq", 0);

	attr = synth_machine__add_event(&s->w->machine, synth_args__required(args, "name"));
	attr->type = synth_args__u32(args, "type", attr->type);
	attr->config = synth_args__u64(args, "config", 0);
	attr->config1 = synth_args__u64(args, "ldlat", 0);
	attr->precise_ip = synth_args__u32(args, "precise", 0);
	attr->sample_type = synth_fields_arg(args, attr->sample_type);
	attr->sample_period = freq ?: synth_args__u64(args, "period", 1);
	attr->freq = !!freq;
	attr->sig_data = synth_args__u32(args, "estimated", 0) ? MEM_ESTIMATE_MARK : 0;
}

static void do_comm(struct script *s)
{
	struct synth_origin at = origin(s);

	synth_record__comm(s->w, &at, synth_args__required(&s->args, "name"), false);
}

static void do_exec(struct script *s)
{
	struct synth_origin at = origin(s);

	synth_record__comm(s->w, &at, synth_args__required(&s->args, "name"), true);
}

static void add_task(struct script *s, u32 type)
{
	struct synth_origin at = origin(s);
	u32 ppid = synth_args__u32(&s->args, "ppid", at.pid == at.tid ? 1 : at.pid);

	synth_record__task(s->w, &at, type, ppid, synth_args__u32(&s->args, "ptid", ppid));
}

static void do_fork(struct script *s)
{
	add_task(s, PERF_RECORD_FORK);
}

static void do_exit(struct script *s)
{
	add_task(s, PERF_RECORD_EXIT);
}

static void do_switch(struct script *s)
{
	struct synth_origin at = origin(s);

	synth_record__switch(s->w, &at);
}

static void do_mmap(struct script *s)
{
	static const struct synth_name flags[] = {
		{ "private", MAP_PRIVATE }, { "shared", MAP_SHARED }, { "hugetlb", MAP_HUGETLB }, {}
	};
	struct synth_args *args = &s->args;
	struct synth_origin at = origin(s);
	const char *prot = synth_args__str(args, "prot", "rw");
	struct synth_mapping map = {
		.start		= synth_parse_number(synth_args__required(args, "start")),
		.len		= synth_args__u64(args, "len", SYNTH_PAGE_SIZE),
		.pgoff		= synth_args__u64(args, "pgoff", 0),
		.file		= synth_args__str(args, "file", NULL),
		.inode		= synth_args__u64(args, "inode", 0),
		.prot		= (strchr(prot, 'r') ? PROT_READ : 0) |
				  (strchr(prot, 'w') ? PROT_WRITE : 0) |
				  (strchr(prot, 'x') ? PROT_EXEC : 0),
		.flags		= synth_args__flags(args, "flags", flags, MAP_PRIVATE),
		.build_id	= parse_build_id(synth_args__str(args, "buildid", "")),
	};

	/* Shared anonymous memory is a file of shmem's, under this name. */
	if (!map.file && map.flags & MAP_SHARED)
		map.file = "/dev/zero (deleted)";
	synth_record__mmap(s->w, &at, &map);
}

static void do_binary(struct script *s)
{
	struct synth_origin at = origin(s);
	struct mapped_binary *b;

	s->binaries = synth_realloc(s->binaries, s->nr_binaries + 1, sizeof(*b));
	b = &s->binaries[s->nr_binaries++];
	synth_binary__read(&b->bin, synth_args__required(&s->args, "file"));
	b->pid = at.pid;
	b->bias = synth_args__u64(&s->args, "base", b->bin.relocatable ? PIE_BASE : 0);

	if (b->bin.build_id.size)
		synth_record__build_id(s->w, b->bin.path, &b->bin.build_id);
	synth_binary__map(&b->bin, s->w, &at, b->bias);
}

static void do_kernel(struct script *s)
{
	struct build_id id = parse_build_id(synth_args__str(&s->args, "buildid", ""));

	synth_record__kernel(s->w, synth_args__u64(&s->args, "start", SYNTH_KERNEL_START),
			     synth_args__u64(&s->args, "len", SYNTH_KERNEL_LEN), &id);
}

static void do_buildid(struct script *s)
{
	struct build_id id = parse_build_id(synth_args__required(&s->args, "id"));

	synth_record__build_id(s->w, synth_args__required(&s->args, "file"), &id);
}

static void do_lost(struct script *s)
{
	struct synth_origin at = origin(s);

	synth_record__lost(s->w, &at, synth_args__u64(&s->args, "count", 1));
}

static void do_lost_samples(struct script *s)
{
	struct synth_origin at = origin(s);

	synth_record__lost_samples(s->w, &at, synth_args__u64(&s->args, "count", 1));
}

static void do_aux(struct script *s)
{
	static const struct synth_name flags[] = {
		{ "truncated", PERF_AUX_FLAG_TRUNCATED }, { "partial", PERF_AUX_FLAG_PARTIAL },
		{ "collision", PERF_AUX_FLAG_COLLISION }, {}
	};
	struct synth_origin at = origin(s);

	synth_record__aux(s->w, &at, synth_args__u64(&s->args, "offset", 0),
			  synth_args__u64(&s->args, "size", 0),
			  synth_args__flags(&s->args, "flags", flags, 0));
}

/* Step to the next repetition of an access. */
static void advance(struct script *s, struct synth_origin *at, u64 *addr, u64 *phys, u64 stride)
{
	s->at.time = at->time;
	at->time += TIME_STEP;
	*addr += stride;
	if (*phys)
		*phys += stride;
}

static u32 parse_callers(struct script *s, u64 *callers)
{
	char *list = synth_strdup(synth_args__str(&s->args, "chain", ""));
	char *word, *rest;
	u32 nr = 0;

	for (word = strtok_r(list, ",", &rest); word; word = strtok_r(NULL, ",", &rest)) {
		if (nr == SYNTH_MAX_CHAIN)
			synth_fail("more than %d callers", SYNTH_MAX_CHAIN);
		callers[nr++] = parse_address(s, word);
	}
	free(list);
	return nr;
}

static void do_sample(struct script *s)
{
	static const struct synth_name modes[] = {
		{ "user", PERF_RECORD_MISC_USER }, { "kernel", PERF_RECORD_MISC_KERNEL },
		{ "hypervisor", PERF_RECORD_MISC_HYPERVISOR },
		{ "guest_user", PERF_RECORD_MISC_GUEST_USER },
		{ "guest_kernel", PERF_RECORD_MISC_GUEST_KERNEL }, {}
	};
	struct synth_args *args = &s->args;
	struct synth_origin at = origin(s);
	u64 stride = synth_args__u64(args, "stride", 0);
	u64 callers[SYNTH_MAX_CHAIN];
	struct synth_sample sample = {
		.ip		= address_arg(s, "ip", 0x401000),
		.addr		= address_arg(s, "addr", 0),
		.phys_addr	= synth_args__u64(args, "phys", 0),
		.data_src	= synth_args__u64(args, "src", NO_DATA_SOURCE),
		.weight		= synth_args__u64(args, "weight", 0),
		.ins_lat	= synth_args__u32(args, "ins_lat", 0),
		.period		= synth_args__u64(args, "period", 0),
		.page_size	= synth_args__u64(args, "page_size", 0),
		.cpumode	= synth_args__flags(args, "mode", modes, 0),
		.callers	= callers,
		.nr_callers	= parse_callers(s, callers),
	};

	sample.event = synth_args__u32(args, "event",
				       synth_machine__event_for(&s->w->machine, sample.data_src));
	for (u64 n = synth_args__u64(args, "count", 1); n; n--) {
		synth_record__sample(s->w, &at, &sample);
		advance(s, &at, &sample.addr, &sample.phys_addr, stride);
	}
}

static void do_spe(struct script *s)
{
	static const struct synth_name ops[] = {
		{ "load", SYNTH_SPE_LOAD }, { "store", SYNTH_SPE_STORE },
		{ "atomic_load", SYNTH_SPE_ATOMIC_LOAD },
		{ "atomic_store", SYNTH_SPE_ATOMIC_STORE },
		{ "branch", SYNTH_SPE_BRANCH }, { "other", SYNTH_SPE_OTHER }, {}
	};
	struct synth_args *args = &s->args;
	struct synth_origin at = origin(s);
	u64 stride = synth_args__u64(args, "stride", 0);
	struct synth_spe spe = {
		.op		= synth_args__flags(args, "op", ops, SYNTH_SPE_LOAD),
		.events		= synth_args__flags(args, "events", spe_events,
						    BIT(EV_RETIRED) | ARM_SPE_TLB_ACCESS),
		.source		= synth_args__u64(args, "source", SYNTH_SPE_NO_SOURCE),
		.ip		= address_arg(s, "ip", 0x401000),
		.addr		= address_arg(s, "addr", 0),
		.phys_addr	= synth_args__u64(args, "phys", 0),
		.target		= address_arg(s, "target", 0),
		.latency	= synth_args__u32(args, "weight", 0),
		.context	= synth_args__u64(args, "context", 1),
	};

	for (u64 n = synth_args__u64(args, "count", 1); n; n--) {
		synth_spe__record(s->w, &at, &spe);
		advance(s, &at, &spe.addr, &spe.phys_addr, stride);
	}
}

static void do_trace(struct script *s)
{
	struct synth_origin at = origin(s);
	struct synth_buf *trace = synth_spe__trace(s->w, &at);

	for (const char *hex = synth_args__required(&s->args, "bytes"); *hex; hex += 2)
		synth_buf__u8(trace, parse_hex_byte(hex));
}

static void do_pad(struct script *s)
{
	struct synth_origin at = origin(s);
	struct synth_buf *trace = synth_spe__trace(s->w, &at);
	struct synth_ring *ring = synth_writer__ring(s->w, at.cpu);

	if (ring->hole_len)
		synth_fail("a trace buffer can be padded only once");
	ring->hole_at = trace->len;
	ring->hole_len = synth_parse_number(synth_args__required(&s->args, "size"));
}

static void do_drain(struct script *s)
{
	synth_writer__drain(s->w, synth_args__u32(&s->args, "cpu", s->at.cpu));
}

static void do_round(struct script *s)
{
	if (synth_args__u64(&s->args, "drain", 1))
		synth_writer__round(s->w);
	else
		synth_writer__end_round(s->w);
}

static const struct statement {
	const char	*name;
	void		(*run)(struct script *s);
	bool		header;
} statements[] = {
	{ "machine",		do_machine,		true },
	{ "node",		do_node,		true },
	{ "cpu",		do_cpu,			true },
	{ "event",		do_event,		true },
	{ "comm",		do_comm,		false },
	{ "exec",		do_exec,		false },
	{ "fork",		do_fork,		false },
	{ "exit",		do_exit,		false },
	{ "switch",		do_switch,		false },
	{ "mmap",		do_mmap,		false },
	{ "binary",		do_binary,		false },
	{ "kernel",		do_kernel,		false },
	{ "buildid",		do_buildid,		false },
	{ "lost",		do_lost,		false },
	{ "lost_samples",	do_lost_samples,	false },
	{ "aux",		do_aux,			false },
	{ "sample",		do_sample,		false },
	{ "spe",		do_spe,			false },
	{ "trace",		do_trace,		false },
	{ "pad",		do_pad,			false },
	{ "drain",		do_drain,		false },
	{ "round",		do_round,		false },
};

/* Cut the next word off @line, in place. Double quotes group, and \xHH is a byte. */
static char *next_word(char **line)
{
	char *in = *line, *word, *out;
	bool quoted = false;

	while (isspace(*in))
		in++;
	if (!*in || *in == '#')
		return NULL;

	for (word = out = in; *in && (quoted || !isspace(*in)); in++) {
		if (*in == '"') {
			quoted = !quoted;
		} else if (in[0] == '\\' && in[1] == 'x') {
			*out++ = parse_hex_byte(in + 2);
			in += 3;
		} else {
			*out++ = *in;
		}
	}
	if (quoted)
		synth_fail("a quote is not closed");

	*line = in + !!*in;
	*out = '\0';
	return word;
}

static void describe_default_machine(struct script *s)
{
	if (!s->described)
		synth_machine__init(&s->w->machine, NULL, 4, 0);
	s->described = true;
}

static void start(struct script *s)
{
	describe_default_machine(s);
	if (!s->started)
		synth_writer__start(s->w);
	s->started = true;
}

static void run_line(struct script *s, char *line)
{
	const struct statement *st = statements;
	char *word = next_word(&line);

	if (!word)
		return;

	while (strcmp(st->name, word)) {
		if (++st == statements + ARRAY_SIZE(statements))
			synth_fail("unknown statement '%s'", word);
	}

	s->args.nr = 0;
	while ((word = next_word(&line)))
		synth_args__add(&s->args, word);

	if (!st->header)
		start(s);
	else if (s->started)
		synth_fail("%s must come before the first record", st->name);
	else if (st->run != do_machine)
		describe_default_machine(s);

	st->run(s);
	s->described = true;
	synth_args__done(&s->args);
}

void synth_script(struct synth_writer *w, struct synth_args *args)
{
	const char *path = synth_args__str(args, "in", NULL);
	struct script s = {
		.w	= w,
		.at	= { .time = NSEC_PER_SEC, .pid = DEFAULT_PID, .tid = DEFAULT_PID },
	};
	FILE *in = path ? fopen(path, "r") : stdin;
	char *line = NULL;
	size_t size;

	if (!in)
		synth_fail("cannot open %s: %m", path);
	synth_args__done(args);

	while (getline(&line, &size, in) > 0) {
		synth_line++;
		run_line(&s, line);
		if (!s.started) {
			s.kept = synth_realloc(s.kept, s.nr_kept + 1, sizeof(*s.kept));
			s.kept[s.nr_kept++] = line;
			line = NULL;
		}
	}
	synth_line = 0;
	if (ferror(in))
		synth_fail("cannot read the script: %m");

	start(&s);
	synth_writer__finish(w);

	while (s.nr_binaries)
		synth_binary__exit(&s.binaries[--s.nr_binaries].bin);
	while (s.nr_kept)
		free(s.kept[--s.nr_kept]);
	free(s.binaries);
	free(s.kept);
	free(line);
	if (path)
		fclose(in);
}
