// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>
#include "util/cacheline.h"
#include "util/evlist.h"
#include "util/evsel.h"
#include "util/losses.h"
#include "util/session.h"
#include "diagnosis.h"

/* A shorter recording shows nothing to be absent. */
#define ALL_CLEAR_ACCESSES	100
/* Fewer are the strays that any healthy program has. */
#define UNDECIDED_HITMS	100
/* With more of its samples unattributed, one of two threads may be unseen. */
#define UNDECIDED_UNATTRIBUTED	(1.0 / 3)

static const char too_thin[] = "too little was sampled of the lines that move";
static const char was_cut[] = "the recording was cut short";

static __printf(2, 3) int add_note(struct c2c_diagnosis *diagnosis, const char *fmt, ...)
{
	va_list args;
	int len;

	va_start(args, fmt);
	len = vasprintf(&diagnosis->notes[diagnosis->nr_notes], fmt, args);
	va_end(args);
	if (len < 0)
		return -ENOMEM;

	diagnosis->nr_notes++;
	return 0;
}

/* Only the name of an event tells this in the same way for all vendors. */
static unsigned long latency_threshold(struct evlist *evlist)
{
	static const char * const terms[] = { "ldlat=", "min_latency=", "load_latency_gt_" };
	unsigned long threshold = 0;
	struct evsel *evsel;

	evlist__for_each_entry(evlist, evsel) {
		for (size_t i = 0; i < ARRAY_SIZE(terms); i++) {
			const char *term = strcasestr(evsel__name(evsel), terms[i]);

			if (term)
				threshold = max(threshold,
						strtoul(term + strlen(terms[i]), NULL, 0));
		}
	}
	return threshold;
}

double c2c_model__unattributed_share(const struct c2c_model *model)
{
	const struct c2c_stats *stats = &model->stats;

	return (double)(stats->noparse + stats->ld_noadrs + stats->st_noadrs) /
	       (stats->nr_entries ?: 1);
}

const char *c2c_model__cost_unit(const struct c2c_model *model)
{
	return model->estimated ? "sampled time" : model->stall ? "stall time" : "accesses";
}

static u64 untimed_loads(const struct c2c_origins *origins)
{
	u64 nr = 0;

	for (u32 i = 0; i < origins->nr_origins; i++)
		nr += origins->origins[i].nr - origins->origins[i].latency.nr;
	return nr;
}

static int add_loss_note(struct c2c_diagnosis *diagnosis)
{
	char text[LOSSES_TEXT_SIZE];

	if (!evlist__describe_losses(diagnosis->model->session->evlist, text))
		return 0;
	return add_note(diagnosis, "%s", text);
}

static int add_cut_note(struct c2c_diagnosis *diagnosis)
{
	struct perf_session *session = diagnosis->model->session;
	const struct perf_env *env = perf_session__env(session);

	if (!session->data->cut_short)
		return 0;
	if (env->cln_size || env->caches_cnt)
		return add_note(diagnosis, "The recording was cut short.");
	return add_note(diagnosis,
			"The recording was cut short, and does not describe its caches. Lines are taken to be %d bytes.",
			cacheline_size());
}

static int add_notes(struct c2c_diagnosis *diagnosis)
{
	const struct c2c_model *model = diagnosis->model;
	unsigned long threshold = latency_threshold(model->session->evlist);
	u64 untimed = untimed_loads(&model->origins);
	int err = 0;

	if (model->estimated)
		return add_note(diagnosis,
				"This is estimated from timer samples: it shows who uses a line and for how long, not whether the line moved. %.1f%% of the samples are unattributed.",
				100 * c2c_model__unattributed_share(model));
	if (!model->log.nr)
		return 0;

	if (!model->stall)
		err = add_note(diagnosis,
			       "The samples carry no latency, so shares are of the accesses, not of time.");
	else if (model->stats.store && !model->stores_timed)
		err = add_note(diagnosis,
			       "The stores carry no latency, so a line that is mostly written costs more than its share says.");

	if (!err && model->stall && untimed * 2 > model->stats.load)
		err = add_note(diagnosis,
			       "%.1f%% of the loads carry no latency. Shares are of the others, and overstate the effect on the whole program.",
			       100.0 * untimed / model->stats.load);
	if (!err && threshold)
		err = add_note(diagnosis,
			       "Loads under the latency threshold of %lu cycles were not sampled. Shares are of the slower ones, and overstate the effect on the whole program.",
			       threshold);
	if (!err && !model->stats.store)
		err = add_note(diagnosis,
			       "No store was sampled, so writers are known only by their instructions.");
	return err;
}

static bool tells_no_source(const struct c2c_model *model)
{
	u64 unknown = c2c_stats__bucket(&model->stats, C2C_LOAD_UNKNOWN) +
		      c2c_stats__bucket(&model->stats, C2C_STORE_UNKNOWN);

	return unknown && unknown == model->log.nr && !model->suspicion.nr_moved;
}

static const char *find_blind_spot(const struct c2c_model *model)
{
	double on_one_cpu = 0;

	if (model->session->data->cut_short)
		return was_cut;

	for (u32 i = 0; i < model->nr_ranked; i++) {
		const struct c2c_line *line = model->ranked[i];

		if (!line->finding || line->share < C2C_COSTLY_LINE)
			continue;
		if (c2c_doubt__is_lack_of_data(line->finding->doubt) &&
		    line->stats.tot_hitm * C2C_UNDECIDED_ONE_IN >= model->log.nr)
			return too_thin;
		if (line->finding->doubt == C2C_ONE_CPU)
			on_one_cpu += line->share;
	}
	if (on_one_cpu * C2C_UNDECIDED_ONE_IN >= 1)
		return "the threads that use a line all ran on one CPU";
	return NULL;
}

static bool is_undecided(const struct c2c_model *model)
{
	double share = model->spread_share;
	u64 hitms = model->stats.tot_hitm;

	if (model->estimated)
		return c2c_model__unattributed_share(model) > UNDECIDED_UNATTRIBUTED;

	for (u32 i = 0; i < model->nr_ranked; i++) {
		const struct c2c_line *line = model->ranked[i];
		bool settled = line->finding && !c2c_doubt__is_lack_of_data(line->finding->doubt);

		hitms -= settled ? line->stats.tot_hitm : 0;
		if (line->share >= C2C_COSTLY_LINE)
			share += settled ? 0 : line->share;
		else
			share -= settled ? line->share : 0;
	}
	return (hitms >= UNDECIDED_HITMS && share >= C2C_COSTLY_SPREAD) || tells_no_source(model);
}

/* Of a line without a verdict. */
static bool is_worth_a_mention(const struct c2c_diagnosis *diagnosis, const struct c2c_line *line)
{
	/* Without a sign that it moves, a line that is only read is no suspect. */
	if (diagnosis->model->estimated && line->finding->doubt == C2C_NO_WRITER)
		return false;

	return diagnosis->nr_unclear < C2C_SUMMARY_UNCLEAR && line->share >= C2C_COSTLY_LINE;
}

static void add_significant(struct c2c_diagnosis *diagnosis, struct c2c_line *line)
{
	diagnosis->nr_significant++;
	diagnosis->significant_share += line->share;
	if (diagnosis->nr_lines < C2C_SUMMARY_LINES)
		diagnosis->lines[diagnosis->nr_lines++] = line;
}

/* Timer samples do not show that such lines move, so they are a doubt and no finding. */
static int add_thin_lines(struct c2c_diagnosis *diagnosis)
{
	struct c2c_model *model = diagnosis->model;

	for (u32 i = 0; i < model->nr_ranked; i++) {
		struct c2c_line *line = model->ranked[i];

		if (c2c_line__is_costly(model, line))
			continue;
		if (c2c_line__judge(model, line))
			return -ENOMEM;
		if (line->finding->nr_cpus != 1 && c2c_finding__has_two_writers(line->finding, 1)) {
			diagnosis->nr_thin++;
			diagnosis->thin_share += line->share;
		}
	}
	if (diagnosis->thin_share < C2C_COSTLY_SPREAD)
		return 0;

	diagnosis->undecided = !diagnosis->nr_lines;
	return add_note(diagnosis,
			"At least %.1f%% of the time is spread over %d lines that several threads write, each with too little to judge by. If they are an array, give each thread a contiguous part of it.",
			100 * diagnosis->thin_share, diagnosis->nr_thin);
}

int c2c_diagnosis__init(struct c2c_diagnosis *diagnosis, struct c2c_model *model)
{
	int err;

	*diagnosis = (struct c2c_diagnosis) { .model = model };
	err = add_notes(diagnosis) ?: add_loss_note(diagnosis) ?: add_cut_note(diagnosis);

	for (u32 i = 0; !err && i < model->nr_ranked; i++) {
		struct c2c_line *line = model->ranked[i];

		if (diagnosis->nr_lines == C2C_SUMMARY_LINES && !model->estimated)
			break;
		if (!c2c_line__is_costly(model, line))
			continue;

		/* Names take time, but the other bytes may turn out to be those of one lock. */
		err = c2c_line__judge(model, line);
		if (!err && (line->finding->significant || is_worth_a_mention(diagnosis, line)))
			err = c2c_line__explain(model, line);
		if (err)
			break;

		if (line->finding->significant)
			add_significant(diagnosis, line);
		else if (is_worth_a_mention(diagnosis, line))
			diagnosis->unclear[diagnosis->nr_unclear++] = line;
	}

	diagnosis->undecided = !model->log.nr || (!diagnosis->nr_lines && is_undecided(model));
	if (!diagnosis->nr_lines && !diagnosis->undecided)
		diagnosis->blind_spot = find_blind_spot(model);
	return err || !model->estimated ? err : add_thin_lines(diagnosis);
}

int c2c_model__false_share(struct c2c_model *model, double *share)
{
	*share = 0;
	for (u32 i = 0; i < model->nr_ranked; i++) {
		struct c2c_line *line = model->ranked[i];
		double nr_false, nr_true;

		if (!c2c_line__is_costly(model, line))
			continue;
		if (c2c_line__judge(model, line))
			return -ENOMEM;
		/* The other bytes may turn out to be those of the same lock. */
		if (line->finding->significant && c2c_line__explain(model, line))
			return -ENOMEM;

		nr_false = c2c_tally__false(&line->finding->tally);
		nr_true = c2c_tally__true(&line->finding->tally);
		if (line->finding->verdict == C2C_FALSE_SHARING)
			*share += c2c_line__weight(line);
		else if (line->finding->verdict == C2C_MIXED)
			*share += c2c_line__weight(line) * nr_false / (nr_false + nr_true);
	}
	*share = min(*share, 1.0);
	return 0;
}

/* Whatever is significant: one line's verdict says nothing of the rest. */
static const char *why_no_all_clear(const struct c2c_diagnosis *diagnosis)
{
	const struct c2c_model *model = diagnosis->model;

	if (model->session->data->cut_short)
		return was_cut;
	if (diagnosis->thin_share >= C2C_COSTLY_SPREAD)
		return "the time is spread over many lines";
	if (model->estimated && is_undecided(model))
		return "too many samples have no address";
	if (is_undecided(model))
		return model->stats.tot_hitm ? too_thin : "no sample tells what served it";
	if (model->log.nr < ALL_CLEAR_ACCESSES)
		return "too few accesses were sampled";
	return find_blind_spot(model);
}

int c2c_model__why_no_all_clear(struct c2c_model *model, const char **reason)
{
	struct c2c_diagnosis diagnosis;
	int err = c2c_diagnosis__init(&diagnosis, model);

	/* The diagnosis stops at the lines that it shows. */
	for (u32 i = 0; !err && i < model->nr_ranked; i++) {
		if (c2c_line__is_costly(model, model->ranked[i]))
			err = c2c_line__judge(model, model->ranked[i]);
	}

	*reason = err ? NULL : why_no_all_clear(&diagnosis);
	c2c_diagnosis__exit(&diagnosis);
	return err;
}

void c2c_diagnosis__exit(struct c2c_diagnosis *diagnosis)
{
	while (diagnosis->nr_notes)
		free(diagnosis->notes[--diagnosis->nr_notes]);
}
