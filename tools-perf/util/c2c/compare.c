// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <linux/ctype.h>
#include <linux/err.h>
#include <linux/zalloc.h>
#include "util/dso.h"
#include "util/hashmap.h"
#include "util/map.h"
#include "util/symbol.h"
#include "compare.h"
#include "diagnosis.h"

/* A part with less than one in so many of a line's contended samples does not name it. */
#define NAMING_ONE_IN	20

static size_t hash_name(long name, void *ctx __maybe_unused)
{
	return str_hash((const char *)name);
}

static bool same_name(long a, long b, void *ctx __maybe_unused)
{
	return !strcmp((const char *)a, (const char *)b);
}

/* What stays the same from one build and run to the next. */
static char *lasting_name(const struct c2c_finding *finding, const struct c2c_access *access)
{
	const struct c2c_member *member = access->part->member;
	const struct c2c_site *site = access->site;
	char *name, *to;

	/* A bare "long" on the heap could be any. */
	if (member &&
	    (!finding->layout.objects[member->object].heap || strchr(member->path, '.'))) {
		/* Padding moves the elements of an array to other lines. */
		name = to = strdup(member->path);
		for (const char *from = name; name && *from; from++) {
			if (!isdigit(*from) || to == name || to[-1] != '[')
				*to++ = *from;
		}
		if (name)
			*to = '\0';
		return name;
	}

	if (site->sym)
		return asprintf(&name, "%s()", site->sym->name) < 0 ? NULL : name;
	return asprintf(&name, "%s+%" PRIx64, site->map ? dso__short_name(map__dso(site->map)) : "",
			site->addr) < 0 ? NULL : name;
}

static u32 root_of(struct c2c_comparison *comparison, u32 index)
{
	while (comparison->matches[index].merged_into != index)
		index = comparison->matches[index].merged_into;
	return index;
}

/* The earlier match stays, so that it is described by its costliest line. */
static void merge(struct c2c_comparison *comparison, u32 a, u32 b)
{
	struct c2c_match *kept = &comparison->matches[min(a, b)];
	struct c2c_match *gone = &comparison->matches[max(a, b)];

	if (kept == gone)
		return;

	if (!kept->side[C2C_OLD].significant && !kept->side[C2C_NEW].significant) {
		char *subject = kept->subject, *culprits = kept->culprits;

		kept->subject = gone->subject;
		kept->culprits = gone->culprits;
		gone->subject = subject;
		gone->culprits = culprits;
	}

	gone->merged_into = min(a, b);
	for (int i = 0; i < C2C_SIDES; i++) {
		struct c2c_match_side *to = &kept->side[i], *from = &gone->side[i];

		if (!to->nr_lines || (from->significant && !to->significant))
			to->verdict = from->verdict;
		to->significant |= from->significant;
		to->undecided |= from->undecided;
		to->nr_lines += from->nr_lines;
		to->share += from->share;
		to->unclear_share += from->unclear_share;
		*from = (struct c2c_match_side) {};
	}
}

static int add_name(struct c2c_comparison *comparison, u32 index, char *name)
{
	long other;
	int err;

	if (!name)
		return -ENOMEM;

	if (hashmap__find(comparison->match_of, name, &other)) {
		merge(comparison, root_of(comparison, other), root_of(comparison, index));
		free(name);
		return 0;
	}

	err = hashmap__add(comparison->match_of, name, index);
	if (err)
		free(name);
	return err;
}

static bool may_be_contended(const struct c2c_line *line, u64 nr_samples)
{
	enum c2c_doubt doubt = line->finding->doubt;

	/* It can be the scheduler that kept the threads apart, and not a change to the code. */
	if (doubt == C2C_ONE_CPU || (doubt == C2C_PHASES && line->share >= C2C_COSTLY_LINE))
		return true;

	return c2c_doubt__is_lack_of_data(doubt) &&
	       line->nr_contended * C2C_UNDECIDED_ONE_IN >= nr_samples;
}

static int add_line(struct c2c_comparison *comparison, const struct c2c_line *line,
		    enum c2c_side side)
{
	const struct c2c_finding *finding = line->finding;
	bool unclear = finding->verdict == C2C_UNCLEAR;
	u32 index = comparison->nr_matches++;
	struct c2c_match *match = &comparison->matches[index];
	int err = 0;

	*match = (struct c2c_match) {
		.subject	= strdup(finding->subject),
		.culprits	= strdup(finding->culprits),
		.merged_into	= index,
	};
	match->side[side] = (struct c2c_match_side) {
		.nr_lines	= 1,
		.significant	= finding->significant,
		.undecided	= may_be_contended(line, comparison->total[side].nr_samples),
		.verdict	= finding->verdict,
		.share		= unclear ? 0 : c2c_line__weight(line),
		.unclear_share	= unclear ? c2c_line__weight(line) : 0,
	};
	if (!match->subject || !match->culprits)
		return -ENOMEM;

	for (u32 i = 0; !err && i < finding->nr_accesses; i++) {
		const struct c2c_access *access = &finding->accesses[i];
		u64 nr = 0;

		for (int overlap = 0; overlap < C2C_OVERLAP_MAX; overlap++)
			nr += access->part->tally.nr[overlap];
		if (access->nr_contended && nr * NAMING_ONE_IN >= line->nr_contended)
			err = add_name(comparison, index, lasting_name(finding, access));
	}
	return err;
}

int c2c_comparison__add(struct c2c_comparison *comparison, struct c2c_model *model,
			enum c2c_side side)
{
	struct c2c_match *matches;
	int err;

	if (!comparison->match_of) {
		struct hashmap *match_of = hashmap__new(hash_name, same_name, NULL);

		if (IS_ERR(match_of))
			return PTR_ERR(match_of);
		comparison->match_of = match_of;
	}

	matches = reallocarray(comparison->matches, comparison->nr_matches + model->nr_ranked + 1,
			       sizeof(*matches));
	if (!matches)
		return -ENOMEM;
	comparison->matches = matches;

	comparison->total[side].nr_samples = model->log.nr;
	comparison->total[side].unit = c2c_model__cost_unit(model);
	comparison->total[side].estimated = model->estimated;
	comparison->total[side].unattributed_share = c2c_model__unattributed_share(model);
	comparison->total[side].contended_share = model->contended_share;
	err = c2c_model__false_share(model, &comparison->total[side].false_share);

	for (u32 i = 0; !err && i < model->nr_ranked; i++) {
		struct c2c_line *line = model->ranked[i];

		err = c2c_line__explain(model, line) ?: add_line(comparison, line, side);
	}
	return err ?: c2c_model__why_no_all_clear(model, &comparison->undecided[side]);
}

static int cmp_matches(const void *va, const void *vb)
{
	const struct c2c_match *a = va, *b = vb;
	double share_a = max(a->side[C2C_OLD].share, a->side[C2C_NEW].share);
	double share_b = max(b->side[C2C_OLD].share, b->side[C2C_NEW].share);

	return (share_a < share_b) - (share_a > share_b) ?: (int)(a->merged_into - b->merged_into);
}

static void match__exit(struct c2c_match *match)
{
	zfree(&match->subject);
	zfree(&match->culprits);
}

void c2c_comparison__finish(struct c2c_comparison *comparison)
{
	u32 nr = 0;

	for (u32 i = 0; i < comparison->nr_matches; i++) {
		struct c2c_match *match = &comparison->matches[i];

		for (int side = 0; side < C2C_SIDES; side++) {
			if (match->side[side].verdict == C2C_UNCLEAR)
				match->side[side].share += match->side[side].unclear_share;
		}

		match->side[C2C_NEW].undecided |= !!comparison->undecided[C2C_NEW];
		if (match->side[C2C_OLD].significant || match->side[C2C_NEW].significant)
			comparison->matches[nr++] = *match;
		else
			match__exit(match);
	}
	comparison->nr_matches = nr;
	qsort(comparison->matches, nr, sizeof(*comparison->matches), cmp_matches);
}

const char *c2c_match__outcome(const struct c2c_match *match)
{
	if (!match->side[C2C_NEW].significant)
		return match->side[C2C_NEW].undecided ? "unclear" : "fixed";
	if (!match->side[C2C_OLD].significant)
		return "new";
	return match->side[C2C_OLD].verdict == match->side[C2C_NEW].verdict ? "remains" : "changed";
}

void c2c_comparison__exit(struct c2c_comparison *comparison)
{
	struct hashmap_entry *entry;
	size_t bucket;

	while (comparison->nr_matches)
		match__exit(&comparison->matches[--comparison->nr_matches]);
	zfree(&comparison->matches);

	if (!comparison->match_of)
		return;
	hashmap__for_each_entry(comparison->match_of, entry, bucket)
		free((char *)entry->pkey);
	hashmap__free(comparison->match_of);
}
