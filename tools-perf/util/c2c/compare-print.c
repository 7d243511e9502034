// SPDX-License-Identifier: GPL-2.0
/* The output of 'perf c2c diff'. */
#include <inttypes.h>
#include "util/json-writer.h"
#include "util/printable.h"
#include "compare.h"
#include "diagnosis.h"

#define WHAT_WIDTH	46

static const char * const sides[C2C_SIDES] = { "old", "new" };

static void put_side(FILE *fp, const struct c2c_match_side *side)
{
	if (side->nr_lines)
		fprintf(fp, "%-13s %5.1f%%  ", c2c_verdict__name(side->verdict), 100 * side->share);
	else
		fprintf(fp, "%-22s", "-");
}

void c2c_comparison__fprintf(const struct c2c_comparison *comparison, FILE *fp)
{
	const typeof(comparison->total[0]) *total = comparison->total;

	fprintf(fp, "False sharing went from %.1f%% to %.1f%% of the %s, ",
		100 * total[C2C_OLD].false_share, 100 * total[C2C_NEW].false_share,
		total[C2C_NEW].unit);
	fprintf(fp, "in %" PRIu64 " and %" PRIu64 " accesses.\n",
		total[C2C_OLD].nr_samples, total[C2C_NEW].nr_samples);
	if (total[C2C_OLD].estimated != total[C2C_NEW].estimated)
		fputs("Only one recording is estimated, so their shares cannot be compared.\n", fp);
	else if (total[C2C_NEW].estimated)
		fprintf(fp,
			"Both are estimated from timer samples, %.1f%% and %.1f%% unattributed.\n"
			"A share is all the time spent on a line, not what a fix would save.\n",
			100 * total[C2C_OLD].unattributed_share,
			100 * total[C2C_NEW].unattributed_share);

	for (int side = 0; side < C2C_SIDES; side++) {
		if (comparison->undecided[side])
			fprintf(fp, "The %s recording may hide contention: %s.\n", sides[side],
				comparison->undecided[side]);
	}

	if (!comparison->nr_matches) {
		if (!comparison->undecided[C2C_OLD] && !comparison->undecided[C2C_NEW])
			fputs("Neither recording has significant contention.\n", fp);
		return;
	}

	fprintf(fp, "\n%-9s%-22s%-22s%s\n", "Outcome", "Old", "New", "What");
	for (u32 i = 0; i < comparison->nr_matches; i++) {
		const struct c2c_match *match = &comparison->matches[i];
		int width = WHAT_WIDTH;

		fprintf(fp, "%-9s", c2c_match__outcome(match));
		put_side(fp, &match->side[C2C_OLD]);
		put_side(fp, &match->side[C2C_NEW]);
		width -= fput_printable(fp, match->culprits, width);
		width -= fput_printable(fp, " in ", width);
		fput_printable(fp, match->subject, width);
		fputc('\n', fp);
	}
}

void c2c_comparison__fprintf_json(const struct c2c_comparison *comparison, FILE *fp)
{
	struct json_writer json = { .fp = fp, .indented = 3 };

	json__open(&json, NULL, '{');
	json__string(&json, "schema", "perf-c2c-diff");
	json__unsigned(&json, "version", C2C_JSON_VERSION);
	for (int side = 0; side < C2C_SIDES; side++) {
		json__open(&json, sides[side], '{');
		json__unsigned(&json, "accesses", comparison->total[side].nr_samples);
		json__bool(&json, "estimated", comparison->total[side].estimated);
		json__double(&json, "contended_share", comparison->total[side].contended_share);
		json__double(&json, "false_share", comparison->total[side].false_share);
		json__close(&json, '}');
	}

	json__bool(&json, "undecided", comparison->undecided[C2C_NEW]);
	json__open(&json, "matches", '[');
	for (u32 i = 0; i < comparison->nr_matches; i++) {
		const struct c2c_match *match = &comparison->matches[i];

		json__open(&json, NULL, '{');
		json__string(&json, "outcome", c2c_match__outcome(match));
		json__string(&json, "subject", match->subject);
		json__string(&json, "culprits", match->culprits);
		for (int side = 0; side < C2C_SIDES; side++) {
			const struct c2c_match_side *half = &match->side[side];

			json__open(&json, sides[side], '{');
			json__unsigned(&json, "lines", half->nr_lines);
			json__string(&json, "verdict",
				     half->nr_lines ? c2c_verdict__name(half->verdict) : NULL);
			json__bool(&json, "significant", half->significant);
			json__double(&json, "share", half->share);
			json__close(&json, '}');
		}
		json__close(&json, '}');
	}
	json__close(&json, ']');
	json__close(&json, '}');
}
