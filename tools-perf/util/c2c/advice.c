// SPDX-License-Identifier: GPL-2.0
/* A finding in words, the same for every renderer. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include "util/dso.h"
#include "util/map.h"
#include "finding.h"

struct culprits {
	const struct c2c_model		*model;
	const struct c2c_line		*line;
	const struct c2c_finding	*finding;
	/* The two that should be apart, in offset order, and the most truly shared. */
	const struct c2c_part		*a, *b, *shared;
};

#define for_each_part(part, finding) \
	for (part = (finding)->parts; part < (finding)->parts + (finding)->nr_parts; part++)

static u64 part__samples(const struct c2c_part *part)
{
	return part->writers.nr + part->readers.nr;
}

static bool is_one_threads(const struct c2c_part *part, const struct c2c_task *task)
{
	return part->writers.nr_threads + part->readers.nr_threads == 1 &&
	       (part->writers.task[0] ?: part->readers.task[0]) == task;
}

static void find_culprits(struct culprits *c)
{
	const struct c2c_part *part, *victim = NULL, *writer = NULL;

	for_each_part(part, c->finding) {
		if (!part__samples(part))
			continue;
		if (!victim || c2c_tally__false(&part->tally) > c2c_tally__false(&victim->tally))
			victim = part;
		if (!c->shared ||
		    c2c_tally__true(&part->tally) > c2c_tally__true(&c->shared->tally) ||
		    (!c2c_tally__true(&c->shared->tally) &&
		     part__samples(part) > part__samples(c->shared)))
			c->shared = part;
	}

	for_each_part(part, c->finding) {
		const struct c2c_task *owner = victim->writers.task[0] ?: victim->readers.task[0];

		if (part == victim || !part__samples(part) ||
		    (is_one_threads(victim, owner) && is_one_threads(part, owner)))
			continue;
		/* With no other writer, the victim's own writes keep losing to a reader. */
		if (!writer || part->writers.nr > writer->writers.nr ||
		    (!writer->writers.nr && part->readers.nr > writer->readers.nr))
			writer = part;
	}

	if (!writer)
		writer = victim;
	c->a = victim < writer ? victim : writer;
	c->b = victim < writer ? writer : victim;
}

static const struct c2c_object *object_of(const struct culprits *c, const struct c2c_part *part)
{
	return part->member ? &c->finding->layout.objects[part->member->object] : NULL;
}

static bool has_false_sharing(const struct c2c_finding *finding)
{
	return finding->verdict == C2C_FALSE_SHARING || finding->verdict == C2C_MIXED;
}

/* Short names are enough, unless they are the same or belong to different objects. */
static const char *name_of(const struct culprits *c, const struct c2c_part *part)
{
	bool apart = object_of(c, c->a) != object_of(c, c->b) || !strcmp(c->a->name, c->b->name);

	return has_false_sharing(c->finding) && apart && part->member &&
	       !object_of(c, part)->heap ? part->path : part->name;
}

static void put_memory(FILE *fp, const struct culprits *c)
{
	const struct c2c_region *region = c2c_region(&c->model->tasks, c->line->first->key.region);
	bool file = region->map && map__mapping_type(region->map) == MAPPING_TYPE__DSO;

	if (region->memory == C2C_MEMORY_KERNEL)
		fputs("kernel memory", fp);
	else if (region->memory == C2C_MEMORY_SHARED)
		fputs("shared memory", fp);
	else if (file)
		fputs("the data", fp);
	else
		fputs(region->map ? "anonymous memory" : "memory of unknown origin", fp);

	if (file && region->memory != C2C_MEMORY_KERNEL)
		fprintf(fp, " of %s", dso__short_name(map__dso(region->map)));
}

static const char *place_of_objects(const struct c2c_region *region)
{
	if (region->memory == C2C_MEMORY_SHARED)
		return "in shared memory";
	if (region->map && strstarts(dso__long_name(map__dso(region->map)), "[stack"))
		return "on the stack";
	return "on the heap";
}

static void put_object(FILE *fp, const struct culprits *c, const struct c2c_object *object)
{
	const struct c2c_region *region = c2c_region(&c->model->tasks, c->line->first->key.region);

	if (!object)
		put_memory(fp, c);
	else if (!object->name)
		fprintf(fp, "%s %s", object->type, place_of_objects(region));
	else if (object->type)
		fprintf(fp, "%s (%s%s)", object->type, object->name, object->index < 0 ? "" : "[]");
	else
		fputs(object->name, fp);
}

static bool same_text(const char *a, const char *b)
{
	return a == b || (a && b && !strcmp(a, b));
}

static void put_subject(FILE *fp, const struct culprits *c)
{
	const struct c2c_object *a = object_of(c, c->a), *b = object_of(c, c->b);

	if (!has_false_sharing(c->finding)) {
		put_object(fp, c, object_of(c, c->shared));
		return;
	}

	put_object(fp, c, a ?: b);
	if (a && b && (!same_text(a->name, b->name) || !same_text(a->type, b->type))) {
		fputs(" and ", fp);
		put_object(fp, c, b);
	}
}

static void put_culprits(FILE *fp, const struct culprits *c)
{
	if (has_false_sharing(c->finding) && c->a != c->b)
		fprintf(fp, "%s, %s", name_of(c, c->a), name_of(c, c->b));
	else
		fputs(c->shared->name, fp);
}

static void put_doubt(FILE *fp, const struct culprits *c)
{
	const struct c2c_finding *finding = c->finding;

	switch (finding->doubt) {
	case C2C_FEW_SAMPLES:
		fprintf(fp, "Too few contended samples to judge by: %" PRIu64 ".",
			c->line->nr_contended);
		break;
	case C2C_ONE_THREAD:
		fputs(finding->nr_cpus > 1 ?
		      "Only one thread was seen, and it took the line along from CPU to CPU." :
		      "Only one thread was seen; whatever took the line from it was not.", fp);
		break;
	case C2C_ONE_CPU:
		fputs("All the threads that were seen ran on one CPU.", fp);
		break;
	case C2C_NO_WRITER:
		fputs("No write to the line was sampled.", fp);
		break;
	case C2C_FEW_WRITES:
		fprintf(fp, "Too few writes to tell which bytes change: %" PRIu64 ".",
			finding->nr_writes);
		break;
	case C2C_PHASES:
		fputs("The threads use the line at different times.", fp);
		break;
	case C2C_ONE_MISSES:
		fputs("Only one thread was seen to wait for the line.", fp);
		break;
	case C2C_NO_DOUBT:
	default:
		break;
	}
}

static void put_evidence(FILE *fp, const struct culprits *c)
{
	const struct c2c_finding *finding = c->finding;
	const u64 *nr = finding->tally.nr;

	if (finding->doubt) {
		put_doubt(fp, c);
		return;
	}

	fprintf(fp, "Of %" PRIu64 " contended samples, %" PRIu64, c->line->nr_contended,
		nr[C2C_OVERLAP_OTHER_BYTES]);
	fprintf(fp, " met other threads on other bytes only and %" PRIu64 " on the same bytes",
		nr[C2C_OVERLAP_SAME_BYTES]);
	if (nr[C2C_OVERLAP_BOTH])
		fprintf(fp, ", and %" PRIu64 " on both", nr[C2C_OVERLAP_BOTH]);
	fputs(".", fp);
	if (!finding->widths_known && has_false_sharing(finding))
		fputs(" Where an instruction is not known, its access counts as one byte.", fp);
}

static void advise_apart(FILE *fp, const struct culprits *c)
{
	const struct c2c_object *a = object_of(c, c->a), *b = object_of(c, c->b);
	const struct c2c_member *member_a = c->a->member, *member_b = c->b->member;
	const struct c2c_region *region = c2c_region(&c->model->tasks, c->line->first->key.region);
	unsigned int size = c->model->line_size;

	if (a && b && member_a->array && same_text(member_a->array, member_b->array) &&
	    member_a->index != member_b->index && (!a->heap || a == b)) {
		fprintf(fp,
			"Pad and align each element of %s to %u bytes; one has %" PRIu64 " now.",
			member_a->array, size, member_a->element_size);
	} else if (a && b && a != b && a->packed && b->packed) {
		fprintf(fp, "These lie like elements of one array: pad and align each to %u bytes.",
			size);
		fputs(" If they are separate objects, align each allocation.", fp);
	} else if (a && b && a != b && a->heap && b->heap) {
		fprintf(fp, "These are separate objects: align each allocation to %u bytes", size);
		fputs(", as aligned_alloc() does.", fp);
	} else if (a && b && a != b && same_text(a->name, b->name)) {
		fprintf(fp,
			"Pad and align each element of %s to %u bytes; one has %" PRIu64 " now.",
			a->name, size, a->size);
	} else {
		fprintf(fp, "Put %s and %s on separate %u-byte lines.", name_of(c, c->a),
			name_of(c, c->b), size);
		if (!c->a->writers.nr || !c->b->writers.nr)
			fprintf(fp,
				" %s is only read here, and belongs with other read-mostly data.",
				name_of(c, c->a->writers.nr ? c->b : c->a));
		if (!a && !b && region->memory == C2C_MEMORY_PRIVATE &&
		    (!region->map || map__mapping_type(region->map) != MAPPING_TYPE__DSO))
			fputs(" If they are separate objects, align each allocation.", fp);
	}
}

static void advise_shared(FILE *fp, const struct culprits *c)
{
	const struct c2c_part *part, *shared = c->shared;

	/* What a lock protects moves with it. */
	for_each_part(part, c->finding) {
		if (part->member && part->member->lock && c2c_tally__true(&part->tally)) {
			fprintf(fp, "The threads contend for the lock %s: take it less often, ",
				part->name);
			fputs("or split it.", fp);
			return;
		}
	}

	if (shared->writers.nr_threads > 1)
		fprintf(fp,
			"Several threads %s %s: give each a copy of its own, or batch the updates.",
			shared->atomic ? "atomically update" : "write", shared->name);
	else
		fprintf(fp, "Other threads read %s as it is written: write or poll it less often.",
			shared->name);
}

static void put_advice(FILE *fp, const struct culprits *c)
{
	static const char * const for_doubt[] = {
		[C2C_FEW_SAMPLES] = "Record for longer, or at a higher rate.",
		[C2C_ONE_THREAD]  = "Pin the thread to a CPU, or record the whole system with -a.",
		[C2C_ONE_CPU]	  = "Give the threads two idle CPUs, and record on both.",
		[C2C_NO_WRITER]	  = "Nothing, if the line is only read. If not, record stores too.",
		[C2C_FEW_WRITES]  = "Record for longer, or at a higher rate.",
		[C2C_PHASES]	  = "Nothing, unless the threads had to wait for a CPU.",
		[C2C_ONE_MISSES]  = "Nothing, unless a longer recording shows the others wait too.",
	};

	switch (c->finding->verdict) {
	case C2C_FALSE_SHARING:
		advise_apart(fp, c);
		break;
	case C2C_MIXED:
		advise_apart(fp, c);
		fputs(" That leaves the rest. ", fp);
		advise_shared(fp, c);
		break;
	case C2C_TRUE_SHARING:
		advise_shared(fp, c);
		fputs(" Padding will not help.", fp);
		break;
	case C2C_UNCLEAR:
	default:
		fputs(for_doubt[c->finding->doubt], fp);
	}
}

static int compose(char **text, void (*put)(FILE *fp, const struct culprits *c),
		   const struct culprits *c)
{
	size_t size;
	FILE *fp = open_memstream(text, &size);

	if (!fp)
		return -ENOMEM;

	put(fp, c);
	return fclose(fp) || !*text ? -ENOMEM : 0;
}

int c2c_line__advise(struct c2c_model *model, struct c2c_line *line)
{
	struct c2c_finding *finding = line->finding;
	struct culprits c = { .model = model, .line = line, .finding = finding };

	find_culprits(&c);
	return compose(&finding->subject, put_subject, &c) ?:
	       compose(&finding->culprits, put_culprits, &c) ?:
	       compose(&finding->evidence, put_evidence, &c) ?:
	       compose(&finding->advice, put_advice, &c);
}
