// SPDX-License-Identifier: GPL-2.0
/* 'perf c2c report --json'. A key, once released, keeps its meaning. */
#include <limits.h>
#include <linux/kernel.h>
#include "util/dso.h"
#include "util/env.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/json-writer.h"
#include "util/map.h"
#include "util/session.h"
#include "util/symbol.h"
#include "diagnosis.h"

/* An access or a member is one line of the file. */
#define INDENTED	4

static void put_known(struct json_writer *json, const char *key, u64 value)
{
	if (value)
		json__unsigned(json, key, value);
	else
		json__null(json, key);
}

static void put_buckets(struct json_writer *json, const char *key, const struct c2c_stats *stats,
			enum c2c_bucket first, enum c2c_bucket last, bool zeros)
{
	json__open(json, key, '{');
	for (enum c2c_bucket bucket = first; bucket <= last; bucket++) {
		if (zeros || c2c_stats__bucket(stats, bucket))
			json__unsigned(json, c2c_bucket__key(bucket),
				       c2c_stats__bucket(stats, bucket));
	}
	json__close(json, '}');
}

static void put_counts(struct json_writer *json, const struct c2c_stats *stats, bool zeros)
{
	json__open(json, "samples", '{');
	json__unsigned(json, "total", stats->nr_entries);
	json__unsigned(json, "loads", stats->load);
	json__unsigned(json, "stores", stats->store);
	json__unsigned(json, "not_memory", stats->nomem);
	json__unsigned(json, "unparsed", stats->noparse);
	json__unsigned(json, "locked", stats->locks);
	json__unsigned(json, "hitm", stats->tot_hitm);
	json__unsigned(json, "peer", stats->tot_peer);
	json__close(json, '}');

	put_buckets(json, "load_sources", stats, C2C_FIRST_LOAD, C2C_LAST_LOAD, zeros);
	put_buckets(json, "store_sources", stats, C2C_FIRST_STORE, C2C_LAST_STORE, zeros);
}

static void put_latency(struct json_writer *json, const struct c2c_latency *latency)
{
	int nr_bins = C2C_LATENCY_BINS;

	if (!latency->nr) {
		json__null(json, "latency");
		return;
	}

	json__open(json, "latency", '{');
	json__unsigned(json, "samples", latency->nr);
	json__unsigned(json, "p50", latency->p50);
	json__unsigned(json, "p90", latency->p90);
	json__unsigned(json, "p99", latency->p99);
	json__unsigned(json, "max", latency->max);

	while (!latency->bins[nr_bins - 1])
		nr_bins--;
	json__open(json, "histogram", '[');
	for (int i = 0; i < nr_bins; i++)
		json__unsigned(json, NULL, latency->bins[i]);
	json__close(json, ']');
	json__close(json, '}');
}

static void put_recording(struct json_writer *json, const struct c2c_model *model)
{
	struct perf_env *env = perf_session__env(model->session);
	struct evsel *evsel;

	json__open(json, "recording", '{');
	json__string(json, "arch", env->arch);
	json__string(json, "cpu", env->cpu_desc);
	json__unsigned(json, "line_size", model->line_size);
	json__open(json, "events", '[');
	evlist__for_each_entry(model->session->evlist, evsel)
		json__string(json, NULL, evsel__name(evsel));
	json__close(json, ']');
	json__close(json, '}');
}

static void put_origins(struct json_writer *json, const struct c2c_origins *origins)
{
	json__open(json, "origins", '[');
	for (u32 i = 0; i < origins->nr_origins; i++) {
		const struct c2c_origin *origin = &origins->origins[i];

		json__open(json, NULL, '{');
		json__string(json, "name", origin->name);
		json__string(json, "source", c2c_bucket__key(c2c_bucket__of(&origin->src, true)));
		json__unsigned(json, "samples", origin->nr);
		json__double(json, "share", origin->share);
		put_latency(json, &origin->latency);
		json__close(json, '}');
	}
	json__close(json, ']');

	json__open(json, "node_matrix", '[');
	for (u32 i = 0; i < origins->nr_pairs; i++) {
		const struct c2c_node_pair *pair = &origins->pairs[i];

		json__open(json, NULL, '{');
		json__unsigned(json, "cpu_node", pair->key.cpu_node);
		json__unsigned(json, "memory_node", pair->key.memory_node);
		json__unsigned(json, "samples", pair->nr);
		put_known(json, "mean_latency", pair->weight / (pair->nr_timed ?: 1));
		json__close(json, '}');
	}
	json__close(json, ']');
}

static void put_tally(struct json_writer *json, const struct c2c_tally *tally)
{
	json__open(json, "overlap", '{');
	json__unsigned(json, "other_bytes", tally->nr[C2C_OVERLAP_OTHER_BYTES]);
	json__unsigned(json, "same_bytes", tally->nr[C2C_OVERLAP_SAME_BYTES]);
	json__unsigned(json, "both", tally->nr[C2C_OVERLAP_BOTH]);
	json__unsigned(json, "unsure", tally->nr[C2C_OVERLAP_UNSURE]);
	json__unsigned(json, "alone", tally->nr[C2C_OVERLAP_ALONE]);
	json__close(json, '}');
}

static void put_layout(struct json_writer *json, const struct c2c_layout *layout)
{
	json__open(json, "objects", '[');
	for (size_t i = 0; i < layout->nr_objects; i++) {
		const struct c2c_object *object = &layout->objects[i];

		json__open(json, NULL, '{');
		json__signed(json, "offset", object->offset);
		json__unsigned(json, "size", object->size);
		json__string(json, "name", object->name);
		json__string(json, "type", object->type);
		if (object->index < 0)
			json__null(json, "index");
		else
			json__signed(json, "index", object->index);
		json__bool(json, "heap", object->heap);
		json__close(json, '}');
	}
	json__close(json, ']');

	json__open(json, "members", '[');
	for (size_t i = 0; i < layout->nr_members; i++) {
		const struct c2c_member *member = &layout->members[i];

		json__open(json, NULL, '{');
		json__signed(json, "offset", member->offset);
		json__unsigned(json, "size", member->size);
		json__unsigned(json, "object", member->object);
		json__string(json, "name", member->name);
		json__string(json, "path", member->path);
		json__string(json, "type", member->type);
		json__close(json, '}');
	}
	json__close(json, ']');
}

static void put_access(struct json_writer *json, struct c2c_model *model,
		       const struct c2c_access *access)
{
	const struct c2c_member *member = access->part->member;
	struct c2c_site *site = access->site;

	json__open(json, NULL, '{');
	json__unsigned(json, "offset", access->offset);
	put_known(json, "width", access->width);
	json__string(json, "op", !access->writes ? "read" : access->reads ? "read-write" : "write");
	json__bool(json, "atomic", access->atomic);
	json__string(json, "member", member ? member->name : NULL);
	json__string(json, "path", member ? member->path : NULL);

	json__signed(json, "pid", access->task->pid);
	json__signed(json, "tid", access->task->tid);
	json__string(json, "comm", access->task->comm);
	json__open(json, "cpus", '[');
	for (u32 i = 0, last = C2C_NONE; i < access->cells.nr; i++) {
		u32 cpu = access->cells.cell[i]->key.cpu;

		if (cpu != last && cpu != C2C_NONE)
			json__unsigned(json, NULL, cpu);
		last = cpu;
	}
	json__close(json, ']');

	json__address(json, "ip", site->key.ip);
	json__string(json, "symbol", site->sym ? site->sym->name : NULL);
	json__string(json, "dso", site->map ? dso__short_name(map__dso(site->map)) : NULL);
	json__string(json, "source_line", c2c_site__source_line(model, site));

	json__unsigned(json, "samples", access->nr);
	json__unsigned(json, "contended", access->nr_contended);
	put_known(json, "mean_latency", access->weight / access->nr);
	put_tally(json, &access->tally);
	json__close(json, '}');
}

static u32 count_busy(const struct c2c_finding *finding, u64 samples)
{
	u32 nr = 0;

	for (u32 i = 0; i < finding->nr_accesses; i++)
		nr += finding->accesses[i].nr >= samples;
	return nr;
}

static void put_accesses(struct json_writer *json, struct c2c_model *model,
			 const struct c2c_line *line, u32 limit)
{
	const struct c2c_finding *finding = line->finding;
	u64 least = 0, too_few = 0;
	u32 spare, nr = 0;

	/* Bisects for the fewest samples that leave no more than @limit accesses. */
	if (finding->nr_accesses > limit)
		least = line->stats.nr_entries + 1;
	while (too_few + 1 < least) {
		u64 middle = too_few + (least - too_few) / 2;

		if (count_busy(finding, middle) > limit)
			too_few = middle;
		else
			least = middle;
	}
	spare = limit - count_busy(finding, least);

	json__open(json, "accesses", '[');
	for (u32 i = 0; i < finding->nr_accesses; i++) {
		const struct c2c_access *access = &finding->accesses[i];

		if (access->nr < least && (access->nr < too_few || !spare))
			continue;
		spare -= access->nr < least;
		put_access(json, model, access);
		nr++;
	}
	json__close(json, ']');
	if (nr < finding->nr_accesses)
		json__unsigned(json, "accesses_omitted", finding->nr_accesses - nr);
}

static void put_line(struct json_writer *json, struct c2c_model *model,
		     const struct c2c_line *line, u32 max_accesses)
{
	static const char * const memories[] = {
		[C2C_MEMORY_PRIVATE]	= "private",
		[C2C_MEMORY_SHARED]	= "shared",
		[C2C_MEMORY_KERNEL]	= "kernel",
	};
	const struct c2c_region *region = c2c_region(&model->tasks, line->first->key.region);
	const struct c2c_finding *finding = line->finding;

	json__open(json, NULL, '{');
	json__unsigned(json, "rank", line->rank);
	json__address(json, "address", line->address);
	json__string(json, "memory", memories[region->memory]);
	json__string(json, "mapping", region->map ? dso__long_name(map__dso(region->map)) : NULL);

	json__string(json, "verdict", c2c_verdict__name(finding->verdict));
	json__bool(json, "significant", finding->significant);
	json__string(json, "subject", finding->subject);
	json__string(json, "culprits", finding->culprits);
	json__string(json, "evidence", finding->evidence);
	json__string(json, "advice", finding->advice);

	json__double(json, "share", line->share);
	json__double(json, "store_share", line->store_share);
	json__unsigned(json, "stall", line->stall);
	json__unsigned(json, "contended", line->nr_contended);
	json__unsigned(json, "threads", finding->nr_threads);
	json__unsigned(json, "cpus", finding->nr_cpus);
	put_tally(json, &finding->tally);
	put_counts(json, &line->stats, /*zeros=*/false);
	put_latency(json, &finding->latency);
	put_layout(json, &finding->layout);
	put_accesses(json, model, line, max_accesses);
	json__close(json, '}');
}

int c2c_diagnosis__fprintf_json(const struct c2c_diagnosis *diagnosis,
				const struct c2c_json_limits *limits, FILE *fp)
{
	struct json_writer json = { .fp = fp, .indented = INDENTED };
	struct c2c_model *model = diagnosis->model;
	u32 nr_lines = limits ? min(limits->lines, model->nr_ranked) : model->nr_ranked;

	/* First, so that a failure leaves no half of a document. */
	for (u32 i = 0; i < nr_lines; i++) {
		int err = c2c_line__explain(model, model->ranked[i]);

		if (err)
			return err;
	}

	json__open(&json, NULL, '{');
	json__string(&json, "schema", "perf-c2c");
	json__unsigned(&json, "version", C2C_JSON_VERSION);
	put_recording(&json, model);
	put_counts(&json, &model->stats, /*zeros=*/true);

	json__bool(&json, "estimated", model->estimated);
	if (model->estimated) {
		json__double(&json, "unattributed_share", c2c_model__unattributed_share(model));
		json__double(&json, "significant_share", diagnosis->significant_share);
	}
	json__bool(&json, "contention", diagnosis->nr_lines);
	json__bool(&json, "undecided", diagnosis->undecided || diagnosis->blind_spot);
	if (diagnosis->blind_spot)
		json__string(&json, "blind_spot", diagnosis->blind_spot);
	json__double(&json, "contended_share", model->contended_share);
	json__unsigned(&json, "stall", model->stall);
	json__open(&json, "notes", '[');
	for (int i = 0; i < diagnosis->nr_notes; i++)
		json__string(&json, NULL, diagnosis->notes[i]);
	json__close(&json, ']');
	put_origins(&json, &model->origins);

	json__open(&json, "lines", '[');
	for (u32 i = 0; i < nr_lines; i++)
		put_line(&json, model, model->ranked[i], limits ? limits->accesses : UINT_MAX);
	json__close(&json, ']');
	if (nr_lines < model->nr_ranked)
		json__unsigned(&json, "lines_omitted", model->nr_ranked - nr_lines);
	json__close(&json, '}');
	return 0;
}
