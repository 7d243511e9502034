// SPDX-License-Identifier: GPL-2.0
/* The diagnosis as text. */
#include <inttypes.h>
#include <stdarg.h>
#include <string.h>
#include <linux/kernel.h>
#include "util/printable.h"
#include "diagnosis.h"

#define WIDTH		100
#define INDENT		4
#define TEXT_SIZE	1024
/* The name of a template can be longer than all the rest. */
#define MAX_SUBJECT	300
#define NAME_WIDTH	28
/* A line of bytes has too many parts to list. */
#define MAX_PARTS	12
#define MAX_MATRIX	8

/* Continues a line that has @column characters, and wraps it between words. */
static __printf(4, 5) void put_wrapped(FILE *fp, int column, int indent, const char *fmt, ...)
{
	char text[TEXT_SIZE], *word, *rest = text;
	bool first = true;
	va_list args;

	va_start(args, fmt);
	vsnprintf(text, sizeof(text), fmt, args);
	va_end(args);

	while ((word = strsep(&rest, " "))) {
		if (!first && column + 1 + (int)strlen(word) > WIDTH)
			column = fprintf(fp, "\n%*s", indent, "") - 1;
		else if (!first)
			column += fprintf(fp, " ");
		column += fput_printable(fp, word, WIDTH - column);
		first = false;
	}
	fputc('\n', fp);
}

static void put_labelled(FILE *fp, int indent, const char *label, const char *text)
{
	int column = fprintf(fp, "%*s%s ", indent, "", label);

	put_wrapped(fp, column, column, "%s", text);
}

static const char *plural(u64 nr)
{
	return nr == 1 ? "" : "s";
}

static void put_users(FILE *fp, int column, struct c2c_model *model,
		      const struct c2c_users *users, const char *verb)
{
	char who[80], where[256];
	int len = 0;

	if (users->nr_threads > C2C_NAMED_THREADS)
		scnprintf(who, sizeof(who), "%u threads", users->nr_threads);
	for (u32 i = 0; users->nr_threads <= C2C_NAMED_THREADS && i < users->nr_threads; i++)
		len += scnprintf(who + len, sizeof(who) - len, "%s%s/%d", i ? " and " : "",
				 users->task[i]->comm, users->task[i]->tid);

	c2c_site__describe(model, users->busiest->site, where, sizeof(where));
	put_wrapped(fp, column, column + 2, "%s by %s at %s", verb, who, where);
}

static void put_path(FILE *fp, const char *path, int width)
{
	int excess = (int)strlen(path) - width;

	/* The end of a path says the most. */
	if (excess > 0) {
		width -= fprintf(fp, "..");
		path += excess + 2;
	}
	fprintf(fp, "%*s", width + 2 - fput_printable(fp, path, width), "");
}

/* @name_width is 0 if no member is known. */
static void put_part(FILE *fp, struct c2c_model *model, const struct c2c_part *part,
		     int name_width)
{
	int column = fprintf(fp, "%*s%6" PRId64, INDENT, "", part->offset);

	column += part->size ? fprintf(fp, " %5" PRIu64 "  ", part->size) :
			       fprintf(fp, " %5s  ", "?");
	if (name_width) {
		put_path(fp, part->member ? part->path : "?", name_width);
		column += name_width + 2;
	}

	if (part->writers.nr_threads)
		put_users(fp, column, model, &part->writers, "written");
	if (part->writers.nr_threads && part->readers.nr_threads)
		fprintf(fp, "%*s", column, "");
	if (part->readers.nr_threads)
		put_users(fp, column, model, &part->readers, "read");
	if (!part->writers.nr_threads && !part->readers.nr_threads)
		fputs("-\n", fp);
}

/* Is it among the MAX_PARTS with the most samples? */
static bool is_listed(const struct c2c_finding *finding, const struct c2c_part *part)
{
	u64 nr = part->writers.nr + part->readers.nr;
	int ahead = 0;

	for (const struct c2c_part *other = finding->parts;
	     other < finding->parts + finding->nr_parts && ahead < MAX_PARTS; other++) {
		u64 other_nr = other->writers.nr + other->readers.nr;

		ahead += other_nr > nr || (other_nr == nr && other < part);
	}
	return ahead < MAX_PARTS;
}

static void put_parts(FILE *fp, struct c2c_model *model, const struct c2c_finding *finding)
{
	const struct c2c_part *part, *end = finding->parts + finding->nr_parts;
	int name_width = finding->layout.nr_members ? strlen("Member") : 0;

	for (part = finding->parts; part < end; part++) {
		if (part->member)
			name_width = max(name_width, min((int)strlen(part->path), NAME_WIDTH));
	}

	fprintf(fp, "%*sOffset  Size  ", INDENT, "");
	if (name_width)
		put_path(fp, "Member", name_width);
	fputs("Use\n", fp);
	for (part = finding->parts; part < end; part++) {
		if (is_listed(finding, part))
			put_part(fp, model, part, name_width);
	}
	if (finding->nr_parts > MAX_PARTS)
		fprintf(fp, "%*s(and %u more, used less)\n", INDENT, "",
			finding->nr_parts - MAX_PARTS);
}

void c2c_line__fprintf_finding(struct c2c_model *model, const struct c2c_line *line, FILE *fp)
{
	const struct c2c_finding *finding = line->finding;
	char stores[48] = "";

	if (line->store_share >= C2C_COSTLY_LINE)
		scnprintf(stores, sizeof(stores), " and %.1f%% of the stores",
			  100 * line->store_share);

	put_wrapped(fp, fprintf(fp, "#%-*u ", INDENT - 2, line->rank), INDENT,
		    "%s in %.*s: %.1f%% of the %s%s", c2c_verdict__name(finding->verdict),
		    MAX_SUBJECT, finding->subject, 100 * line->share,
		    c2c_model__cost_unit(model), stores);
	fprintf(fp, "%*sLine %#" PRIx64 ", %" PRIu64 " sample%s from %u thread%s", INDENT, "",
		line->address, line->stats.nr_entries, plural(line->stats.nr_entries),
		finding->nr_threads, plural(finding->nr_threads));
	if (finding->nr_cpus)
		fprintf(fp, " on %u CPU%s", finding->nr_cpus, plural(finding->nr_cpus));
	fputc('\n', fp);

	put_parts(fp, model, finding);
	put_labelled(fp, INDENT, "Evidence:", finding->evidence);
	put_labelled(fp, INDENT, "To do:   ", finding->advice);
}

static void put_origins(FILE *fp, const struct c2c_model *model)
{
	const struct c2c_origin *origin = model->origins.origins;

	if (!model->origins.nr_origins || model->estimated)
		return;

	fprintf(fp, "\n%-52s %10s %7s %8s %8s %8s\n", "Where loads came from, and their cycles",
		"Samples", "Stall", "p50", "p90", "p99");
	for (; origin < model->origins.origins + model->origins.nr_origins; origin++) {
		fprintf(fp, "  %-50.50s %10" PRIu64, origin->name, origin->nr);
		if (origin->latency.nr)
			fprintf(fp, " %6.1f%% %8" PRIu64 " %8" PRIu64 " %8" PRIu64,
				100 * origin->share, origin->latency.p50, origin->latency.p90,
				origin->latency.p99);
		fputc('\n', fp);
	}
}

/* Returns the number of memory nodes, of which @nodes gets the lowest MAX_MATRIX above @above. */
static int memory_nodes(const struct c2c_origins *origins, int above, int *nodes)
{
	int nr;

	for (nr = 0; nr < MAX_MATRIX; nr++) {
		int next = -1;

		for (u32 i = 0; i < origins->nr_pairs; i++) {
			int node = origins->pairs[i].key.memory_node;

			if (node > above && (next < 0 || node < next))
				next = node;
		}
		if (next < 0)
			break;
		nodes[nr] = above = next;
	}
	return nr;
}

static void put_matrix_row(FILE *fp, const struct c2c_node_pair *pair,
			   const struct c2c_node_pair *end, const int *nodes, int nr_nodes)
{
	fprintf(fp, "  CPUs of node %-4u", pair->key.cpu_node);
	for (int i = 0; i < nr_nodes; i++) {
		while (pair < end && (int)pair->key.memory_node < nodes[i])
			pair++;
		fprintf(fp, " %9" PRIu64,
			pair < end && (int)pair->key.memory_node == nodes[i] ? pair->nr : 0);
	}
	fputc('\n', fp);
}

static void put_matrix(FILE *fp, const struct c2c_origins *origins)
{
	const struct c2c_node_pair *row, *next, *end = origins->pairs + origins->nr_pairs;
	int nodes[MAX_MATRIX], nr, above = -1;

	/* All on one node is no news. */
	if (origins->nr_pairs == 1 &&
	    origins->pairs->key.cpu_node == origins->pairs->key.memory_node)
		return;

	for (; (nr = memory_nodes(origins, above, nodes)); above = nodes[nr - 1]) {
		fprintf(fp, "\n%-19s", "Samples in node");
		for (int i = 0; i < nr; i++)
			fprintf(fp, " %9d", nodes[i]);
		fputc('\n', fp);

		for (row = next = origins->pairs; row < end; row = next) {
			while (next < end && next->key.cpu_node == row->key.cpu_node)
				next++;
			put_matrix_row(fp, row, next, nodes, nr);
		}
	}
}

/* The time on a line includes its hits, so it is not the cost of sharing it. */
static void put_estimated_headline(FILE *fp, const struct c2c_diagnosis *diagnosis)
{
	if (diagnosis->undecided && diagnosis->thin_share >= C2C_COSTLY_SPREAD) {
		fputs("No verdict: the time is spread over many shared cache lines.\n", fp);
		return;
	}
	if (diagnosis->undecided) {
		fprintf(fp, "No verdict: %.1f%% of the samples have no address.\n",
			100 * c2c_model__unattributed_share(diagnosis->model));
		return;
	}

	fprintf(fp, "Accesses to %d shared cache line%s take %.1f%% of the sampled time.\n",
		diagnosis->nr_significant, plural(diagnosis->nr_significant),
		100 * diagnosis->significant_share);
}

void c2c_diagnosis__fprintf(const struct c2c_diagnosis *diagnosis, FILE *fp)
{
	struct c2c_model *model = diagnosis->model;

	if (model->estimated && model->stats.nr_entries &&
	    (diagnosis->nr_lines || diagnosis->undecided))
		put_estimated_headline(fp, diagnosis);
	else if (diagnosis->nr_lines)
		fprintf(fp, "Moving %u cache line%s between cores takes %.1f%% of the %s.\n",
			model->nr_ranked, plural(model->nr_ranked), 100 * model->contended_share,
			c2c_model__cost_unit(model));
	else if (!model->stats.nr_entries)
		fputs("No verdict: there are no samples to judge.\n", fp);
	else if (diagnosis->undecided && !model->stats.tot_hitm)
		fputs("No verdict: the samples do not tell what served the accesses.\n", fp);
	else if (diagnosis->undecided)
		put_wrapped(fp, 0, 0, "No verdict: %" PRIu64 " loads found their line modified %s",
			    model->stats.tot_hitm,
			    "in another core, but too little was sampled of each line to tell why.");
	else if (diagnosis->blind_spot)
		fprintf(fp, "No verdict: no line is significant, but %s.\n", diagnosis->blind_spot);
	else
		fprintf(fp, "Found no significant contention in %" PRIu64 " memory access%s.\n",
			model->log.nr, model->log.nr == 1 ? "" : "es");

	for (int i = 0; i < diagnosis->nr_lines; i++) {
		fputc('\n', fp);
		c2c_line__fprintf_finding(model, diagnosis->lines[i], fp);
	}

	for (int i = 0; i < diagnosis->nr_unclear; i++) {
		const struct c2c_line *line = diagnosis->unclear[i];

		fputc('\n', fp);
		put_wrapped(fp, fprintf(fp, "#%-*u ", INDENT - 2, line->rank), INDENT,
			    "unclear: line %#" PRIx64 " in %.*s, %.1f%% of the %s. %s To do: %s",
			    line->address, MAX_SUBJECT, line->finding->subject, 100 * line->share,
			    c2c_model__cost_unit(model), line->finding->evidence,
			    line->finding->advice);
	}

	for (int i = 0; i < diagnosis->nr_notes; i++) {
		if (!i)
			fputc('\n', fp);
		put_labelled(fp, 0, "Note:", diagnosis->notes[i]);
	}

	put_origins(fp, model);
	put_matrix(fp, &model->origins);
}
