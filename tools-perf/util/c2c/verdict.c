// SPDX-License-Identifier: GPL-2.0
/* From the samples of a line to its verdict. */
#include <errno.h>
#include <stdlib.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>
#include "util/evsel.h"
#include "util/maps.h"
#include "util/mem-insn.h"
#include "util/thread.h"
#include "finding.h"

#define MIN_WRITES		3
/* Of the accesses that met another thread. The rest may be gaps in the sampling. */
#define PURE_PERCENT		85
/* Threads take turns if chance would give so many coincidences, and they have under a third. */
#define MIN_COINCIDENCES	20
#define TURNS_ONE_IN		3

const char *c2c_verdict__name(enum c2c_verdict verdict)
{
	static const char * const names[] = {
		[C2C_UNCLEAR]		= "unclear",
		[C2C_FALSE_SHARING]	= "false sharing",
		[C2C_TRUE_SHARING]	= "true sharing",
		[C2C_MIXED]		= "mixed",
	};

	return names[verdict];
}

static bool cell__stores(const struct c2c_model *model, const struct c2c_cell *cell)
{
	return mem_source__is_store(&c2c_source(model, cell->key.source)->src);
}

static int cmp_access_of(const struct c2c_model *model, const struct c2c_cell *a,
			 const struct c2c_cell *b)
{
	const struct c2c_task *task_a = c2c_task(&model->tasks, a->key.task);
	const struct c2c_task *task_b = c2c_task(&model->tasks, b->key.task);
	const struct c2c_site *sites = model->sites.entries;

	return cmp_u64(a->key.offset, b->key.offset) ?:
	       cmp_u64(task_a->tid, task_b->tid) ?: cmp_u64(a->key.task, b->key.task) ?:
	       cmp_u64(sites[a->key.site].key.ip, sites[b->key.site].key.ip) ?:
	       cell__stores(model, a) - cell__stores(model, b);
}

static int cmp_cells(const void *va, const void *vb, void *data)
{
	const struct c2c_cell *a = *(struct c2c_cell * const *)va;
	const struct c2c_cell *b = *(struct c2c_cell * const *)vb;
	const struct c2c_model *model = data;

	return cmp_access_of(model, a, b) ?: cmp_u64(a->key.cpu, b->key.cpu) ?:
	       cmp_u64(c2c_source(model, a->key.source)->key.data_src,
		       c2c_source(model, b->key.source)->key.data_src);
}

static void access__init(struct c2c_access *access, struct c2c_model *model,
			 struct c2c_cell **cell)
{
	struct c2c_site *site = c2c_table__at(&model->sites, struct c2c_site, (*cell)->key.site);
	const struct c2c_region *code = c2c_region(&model->tasks, site->key.region);
	struct machine *machine;

	access->cells.cell = cell;
	access->offset = (*cell)->key.offset;
	access->task = c2c_task(&model->tasks, (*cell)->key.task);
	access->site = site;

	machine = maps__machine(thread__maps(access->task->thread));
	if (!site->decoded && code->map)
		mem_insn__read(&site->insn, model->images, machine,
			       code->map, site->key.ip);
	site->decoded = true;

	/* An instruction that cannot have made this sample is where the sample skidded to. */
	if (cell__stores(model, *cell) ? site->insn.writes : site->insn.reads) {
		access->width = site->insn.width;
		access->reads = site->insn.reads;
		/* An exclusive load, or to a timer any, is often all that is seen of an update. */
		access->writes = site->insn.writes || site->insn.atomic ||
				 (model->estimated && site->insn.stored_back);
		access->atomic = site->insn.atomic;
	}
}

static void access__add(struct c2c_access *access, const struct c2c_model *model,
			const struct c2c_cell *cell)
{
	const struct c2c_source *source = c2c_source(model, cell->key.source);
	bool locked = source->src.lock == MEM_LOCK_YES;

	access->cells.nr++;
	access->reads |= mem_source__is_load(&source->src);
	/* A locked instruction is sampled as a load, but it owns the line. */
	access->writes |= mem_source__is_store(&source->src) || locked;
	access->atomic |= locked;
	access->nr += cell->nr;
	access->nr_contended += source->contended ? cell->nr : 0;
	access->weight += cell->weight;
}

static int find_accesses(struct c2c_model *model, struct c2c_line *line,
			 struct c2c_finding *finding)
{
	struct c2c_access *access = NULL;
	u32 nr = line->cells.nr, nr_accesses = 1;
	struct c2c_cell **cell;

	finding->cell_order = cell = reallocarray(NULL, nr, sizeof(*cell));
	if (!cell)
		return -ENOMEM;

	memcpy(cell, line->cells.cell, nr * sizeof(*cell));
	qsort_r(cell, nr, sizeof(*cell), cmp_cells, model);
	for (u32 i = 1; i < nr; i++)
		nr_accesses += !!cmp_access_of(model, cell[i - 1], cell[i]);

	finding->accesses = calloc(nr_accesses, sizeof(*access));
	if (!finding->accesses)
		return -ENOMEM;

	finding->widths_known = true;
	for (u32 i = 0; i < nr; i++) {
		if (!i || cmp_access_of(model, cell[i - 1], cell[i])) {
			access = &finding->accesses[finding->nr_accesses++];
			access__init(access, model, &cell[i]);
			finding->widths_known &= !!access->width;
		}
		access__add(access, model, cell[i]);
		cell[i]->rank = i;
	}
	return 0;
}

struct actor {
	u64		key;
	struct c2c_life	life;
	u64		nr_contended;
};

struct stream {
	struct {
		u32	actor, offset, width, writes;
	} key;
};

/* A line's samples as c2c_sequence__overlaps() wants them. */
struct trial {
	struct c2c_table	 actors, threads, streams;
	u64			 most_contended;
	/* By the rank of a cell. */
	struct {
		struct c2c_access	*access;
		u32			 stream;
	}			*cells;
};

/*
 * Per-CPU data is used by whichever thread runs there, and that is no sharing.
 * It shows in that no offset is accessed from two CPUs.
 */
static bool is_per_cpu(const struct c2c_line *line, const struct c2c_finding *finding)
{
	for (u32 i = 0; i < line->cells.nr; i++) {
		const struct c2c_cell *cell = finding->cell_order[i];
		const struct c2c_cell *before = finding->cell_order[i - !!i];

		if (cell->key.cpu == C2C_NONE ||
		    (cell->key.offset == before->key.offset && cell->key.cpu != before->key.cpu))
			return false;
	}
	return true;
}

static struct stream stream_of_access(const struct c2c_model *model,
				      const struct c2c_access *access, u32 actor)
{
	s64 start = access->lock ? access->lock->offset : access->offset;
	u64 end = start + (access->lock ? access->lock->size : access->width ?: 1);
	u32 offset = start < 0 ? 0 : start;

	return (struct stream) { .key = {
		.actor	= actor,
		.offset	= offset,
		.width	= min(end, model->line_size) - offset,
		.writes	= access->writes,
	} };
}

static int trial__add_cell(struct trial *trial, const struct c2c_model *model,
			   struct c2c_access *access, const struct c2c_cell *cell, bool per_cpu)
{
	u64 as_cpu = 1ULL << 32 | cell->key.cpu;
	/* The idle tasks of all CPUs have one ID. */
	u64 thread = access->task->tid ? cell->key.task : as_cpu;
	u64 actor = per_cpu ? as_cpu : thread;
	struct stream stream = stream_of_access(model, access,
			c2c_table__findnew(&trial->actors, struct actor, &actor, NULL));
	u32 index = c2c_table__findnew(&trial->streams, struct stream, &stream.key, NULL);
	struct actor *entry;

	if (index == C2C_NONE || stream.key.actor == C2C_NONE ||
	    c2c_table__findnew(&trial->threads, struct actor, &thread, NULL) == C2C_NONE)
		return -ENOMEM;

	entry = c2c_table__at(&trial->actors, struct actor, stream.key.actor);
	c2c_life__extend(&entry->life, access->task->life.first);
	c2c_life__extend(&entry->life, access->task->life.last);
	entry->nr_contended += c2c_source(model, cell->key.source)->contended ? cell->nr : 0;
	trial->most_contended = max(trial->most_contended, entry->nr_contended);

	trial->cells[cell->rank].access = access;
	trial->cells[cell->rank].stream = index;
	return 0;
}

static int cmp_events(const void *va, const void *vb, void *data)
{
	const struct c2c_event *a = va, *b = vb;
	const struct c2c_cell *cells = data;

	return cmp_u64(a->time, b->time) ?: cmp_u64(cells[a->cell].rank, cells[b->cell].rank);
}

/* The number of the sorted events that are before @time, or with @or_at, not after it. */
static u32 events_before(const struct c2c_line *line, u64 time, bool or_at)
{
	u32 low = 0, high = line->nr_events;

	while (low < high) {
		u32 middle = low + (high - low) / 2;
		u64 found = line->events[middle].time;

		if (found < time || (or_at && found == time))
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

/*
 * Of two threads that run at once, each timer sample of one is within half a
 * period of a sample of the other, whatever the phase of their timers. Count
 * such pairs on the line, and compare with threads that use it independently.
 */
static int find_turns(const struct c2c_model *model, const struct c2c_line *line,
		      const struct c2c_sequence *seq, struct c2c_finding *finding)
{
	const struct c2c_event *events = line->events;
	u64 period = line->first->period / line->first->nr, pairs = 0, coincidences = 0;
	struct { u32 seen, near; } *actors;
	double by_chance;

	/* Only a clock's period is a time. */
	if (!model->estimated || seq->unordered ||
	    !evsel__is_clock(c2c_source(model, line->first->key.source)->evsel))
		return 0;

	actors = calloc(seq->nr_actors, sizeof(*actors));
	if (!actors)
		return -ENOMEM;

	for (u32 i = 0, oldest = 0; i < seq->nr; i++) {
		u32 actor = seq->streams[seq->stream_of[i]].actor;

		for (; events[i].time - events[oldest].time > period / 2; oldest++)
			actors[seq->streams[seq->stream_of[oldest]].actor].near--;
		coincidences += i - oldest - actors[actor].near++;
		pairs += i - actors[actor].seen++;
	}
	free(actors);

	by_chance = (double)pairs * period / (events[seq->nr - 1].time - events[0].time);
	finding->in_turns = by_chance >= MIN_COINCIDENCES &&
			    coincidences * TURNS_ONE_IN < by_chance;
	return 0;
}

static int trial__run(struct trial *trial, struct c2c_model *model, struct c2c_line *line,
		      struct c2c_finding *finding)
{
	struct c2c_stream *streams = calloc(trial->streams.nr, sizeof(*streams));
	struct c2c_span *alive = calloc(trial->actors.nr, sizeof(*alive));
	struct c2c_cell *cells = model->cells.entries;
	u32 nr = line->nr_events, *stream_of = calloc(nr, sizeof(*stream_of));
	struct c2c_sequence seq = {
		.streams	= streams,
		.nr_streams	= trial->streams.nr,
		.nr_actors	= trial->actors.nr,
		.line_size	= model->line_size,
		.stream_of	= stream_of,
		.nr		= nr,
		.alive		= alive,
	};
	u8 *overlaps = malloc(nr);
	int err = -ENOMEM;

	if (!streams || !alive || !stream_of || !overlaps)
		goto out;

	for (u32 i = 0; i < seq.nr_streams; i++) {
		const struct stream *from = c2c_table__at(&trial->streams, struct stream, i);

		streams[i] = (struct c2c_stream) {
			from->key.actor, from->key.offset, from->key.width, from->key.writes
		};
	}

	qsort_r(line->events, nr, sizeof(*line->events), cmp_events, cells);
	seq.unordered = line->events[0].time == line->events[nr - 1].time;
	for (u32 i = 0; i < nr; i++)
		stream_of[i] = trial->cells[cells[line->events[i].cell].rank].stream;
	for (u32 i = 0; i < seq.nr_actors; i++) {
		const struct actor *actor = c2c_table__at(&trial->actors, struct actor, i);

		alive[i].first = events_before(line, actor->life.first, /*or_at=*/false);
		alive[i].last = events_before(line, actor->life.last, /*or_at=*/true) - 1;
	}

	err = c2c_sequence__overlaps(&seq, overlaps) ?: find_turns(model, line, &seq, finding);
	for (u32 i = 0; !err && i < nr; i++) {
		const struct c2c_cell *cell = &cells[line->events[i].cell];
		const struct c2c_source *source = c2c_source(model, cell->key.source);

		trial->cells[cell->rank].access->tally.nr[overlaps[i]] += source->contended;
		finding->nr_moved += source->src.other_core;
		finding->nr_moved_alone += source->src.other_core &&
					   overlaps[i] == C2C_OVERLAP_ALONE;
	}
out:
	free(streams);
	free(alive);
	free(stream_of);
	free(overlaps);
	return err;
}

static int tally_accesses(struct c2c_model *model, struct c2c_line *line,
			  struct c2c_finding *finding)
{
	struct c2c_access *access, *end = finding->accesses + finding->nr_accesses;
	struct trial trial = { .cells = calloc(line->cells.nr, sizeof(*trial.cells)) };
	bool per_cpu = is_per_cpu(line, finding);
	int err = trial.cells ? 0 : -ENOMEM;

	for (access = finding->accesses; access < end; access++) {
		for (u32 i = 0; !err && i < access->cells.nr; i++)
			err = trial__add_cell(&trial, model, access, access->cells.cell[i],
					      per_cpu);
	}
	if (!err)
		err = trial__run(&trial, model, line, finding);
	if (!err && model->estimated)
		err = c2c_finding__discount_glances(finding, model->line_size) ?:
		      c2c_finding__share_waits(finding);

	finding->nr_threads = trial.threads.nr;
	finding->nr_of_others = line->nr_contended - trial.most_contended;
	for (access = finding->accesses; access < end; access++) {
		c2c_tally__add(&finding->tally, &access->tally);
		finding->nr_writes += access->writes ? access->nr : 0;
	}

	c2c_table__exit(&trial.actors);
	c2c_table__exit(&trial.threads);
	c2c_table__exit(&trial.streams);
	free(trial.cells);
	return err;
}

static enum c2c_doubt find_doubt(const struct c2c_model *model, const struct c2c_line *line,
				 const struct c2c_finding *finding)
{
	/* A timer can miss all the stores of one thread, and then the other seems to be alone. */
	u64 most_alone = model->estimated ? line->nr_contended * 7 / 8 : line->nr_contended / 2;
	u64 met = c2c_tally__false(&finding->tally) + c2c_tally__true(&finding->tally);
	/* Where enough are known to have moved the line, misses for other reasons are ignored. */
	bool moved = finding->nr_moved >= C2C_MIN_CONTENDED;

	if (line->nr_contended < C2C_MIN_CONTENDED)
		return C2C_FEW_SAMPLES;
	if (finding->nr_threads == 1)
		return C2C_ONE_THREAD;
	if (finding->nr_cpus == 1)
		return C2C_ONE_CPU;
	if (!finding->nr_writes)
		return C2C_NO_WRITER;
	if (finding->nr_writes < MIN_WRITES)
		return C2C_FEW_WRITES;
	if (!moved && finding->nr_of_others < MIN_WRITES)
		return C2C_ONE_MISSES;
	if (finding->in_turns)
		return C2C_PHASES;
	/* Where one phase ends and the next begins, a few accesses always seem to meet. */
	if (moved ? 2 * finding->nr_moved_alone > finding->nr_moved :
		    finding->tally.nr[C2C_OVERLAP_ALONE] > most_alone)
		return model->estimated && finding->nr_writes < C2C_MIN_CONTENDED ?
		       C2C_FEW_WRITES : C2C_PHASES;
	return met < C2C_MIN_CONTENDED ? C2C_FEW_SAMPLES : C2C_NO_DOUBT;
}

static void decide(const struct c2c_model *model, const struct c2c_line *line,
		   struct c2c_finding *finding)
{
	u64 nr_false = c2c_tally__false(&finding->tally);
	u64 nr_true = c2c_tally__true(&finding->tally);
	u64 pure = (nr_false + nr_true) * PURE_PERCENT;

	finding->doubt = find_doubt(model, line, finding);
	if (finding->doubt) {
		finding->verdict = C2C_UNCLEAR;
		finding->significant = false;
		return;
	}

	finding->verdict = nr_false * 100 >= pure ? C2C_FALSE_SHARING :
			   nr_true * 100 >= pure ? C2C_TRUE_SHARING : C2C_MIXED;
	finding->significant = c2c_line__is_costly(model, line);
}

int c2c_line__judge(struct c2c_model *model, struct c2c_line *line)
{
	struct c2c_finding *finding;
	struct c2c_sum sum;
	int err;

	if (line->finding)
		return 0;

	finding = zalloc(sizeof(*finding));
	if (!finding)
		return -ENOMEM;

	err = c2c_cells__sum(model, &line->cells, &sum) ?: find_accesses(model, line, finding) ?:
	      tally_accesses(model, line, finding);
	if (err) {
		c2c_finding__delete(finding);
		return err;
	}

	finding->nr_cpus = sum.nr_cpus;
	decide(model, line, finding);
	line->finding = finding;
	return 0;
}

int c2c_line__judge_locks(struct c2c_model *model, struct c2c_line *line)
{
	struct c2c_finding *finding = line->finding;
	bool any = false;
	int err;

	for (u32 i = 0; i < finding->nr_accesses; i++) {
		struct c2c_access *access = &finding->accesses[i];
		const struct c2c_member *member = c2c_layout__member_at(&finding->layout,
									access->offset);

		access->lock = member && member->lock ? member : NULL;
		any |= !!access->lock;
	}
	if (!any)
		return 0;

	for (u32 i = 0; i < finding->nr_accesses; i++)
		finding->accesses[i].tally = (struct c2c_tally) {};
	finding->tally = (struct c2c_tally) {};
	finding->nr_moved = finding->nr_moved_alone = finding->nr_writes = 0;

	err = tally_accesses(model, line, finding);
	if (!err)
		decide(model, line, finding);
	return err;
}

void c2c_finding__delete(struct c2c_finding *finding)
{
	if (!finding)
		return;

	for (u32 i = 0; i < finding->nr_parts; i++) {
		free(finding->parts[i].name);
		free(finding->parts[i].path);
	}
	c2c_layout__exit(&finding->layout);
	free(finding->parts);
	free(finding->subject);
	free(finding->culprits);
	free(finding->evidence);
	free(finding->advice);
	free(finding->accesses);
	free(finding->cell_order);
	free(finding);
}
