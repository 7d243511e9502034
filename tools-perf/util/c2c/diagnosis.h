/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_C2C_DIAGNOSIS_H
#define __PERF_C2C_DIAGNOSIS_H

/* The answer for a recording as a whole: which lines matter, and how far to trust that. */

#include <stdbool.h>
#include <stdio.h>
#include "finding.h"

#define C2C_SUMMARY_LINES	5
#define C2C_SUMMARY_UNCLEAR	2
#define C2C_MAX_NOTES		7
#define C2C_JSON_VERSION	1
/* A line without a verdict may hide anything if it has one in so many of all accesses. */
#define C2C_UNDECIDED_ONE_IN	10

struct c2c_diagnosis {
	struct c2c_model	*model;
	/* The costliest lines that are significant, all explained. */
	struct c2c_line		*lines[C2C_SUMMARY_LINES];
	int			 nr_lines;
	/* If estimated: all the lines that are significant, and the sum of their shares. */
	int			 nr_significant;
	double			 significant_share;
	/* Likewise the lines that several threads write, but that are too small to judge. */
	int			 nr_thin;
	double			 thin_share;
	/* Lines that would be among those if they had a verdict. */
	struct c2c_line		*unclear[C2C_SUMMARY_UNCLEAR];
	int			 nr_unclear;
	/*
	 * No line is significant, but many HITMs are on lines with too little to
	 * judge by, no source is known, or a timer saw too little.
	 */
	bool			 undecided;
	/* Else, if no line is significant: what may hide one, as a clause, or NULL. */
	const char		*blind_spot;
	/* What biases the costs, in sentences. */
	char			*notes[C2C_MAX_NOTES];
	int			 nr_notes;
};

int c2c_diagnosis__init(struct c2c_diagnosis *diagnosis, struct c2c_model *model);
void c2c_diagnosis__exit(struct c2c_diagnosis *diagnosis);

/* Of the samples of an estimated recording, those that may be accesses but have no address. */
double c2c_model__unattributed_share(const struct c2c_model *model);
/* What the shares are of. */
const char *c2c_model__cost_unit(const struct c2c_model *model);

/* A line's share, or where that misses its stores, theirs. */
static inline double c2c_line__weight(const struct c2c_line *line)
{
	return line->store_share > line->share ? line->store_share : line->share;
}

/* The weight of the significant lines, as far as their sharing is false. */
int c2c_model__false_share(struct c2c_model *model, double *share);
/* Sets *@reason if finding nothing in this recording proves nothing, and else clears it. */
int c2c_model__why_no_all_clear(struct c2c_model *model, const char **reason);

/* In 100 columns. */
void c2c_diagnosis__fprintf(const struct c2c_diagnosis *diagnosis, FILE *fp);
/* One line that has been explained, likewise. */
void c2c_line__fprintf_finding(struct c2c_model *model, const struct c2c_line *line, FILE *fp);

struct c2c_json_limits {
	u32	lines, accesses;	/* the costliest, and the busiest of each */
};

/* As perf-c2c-json(1) describes it. @limits may be NULL. */
int c2c_diagnosis__fprintf_json(const struct c2c_diagnosis *diagnosis,
				const struct c2c_json_limits *limits, FILE *fp);
int c2c_diagnosis__fprintf_html(const struct c2c_diagnosis *diagnosis, FILE *fp);

#endif /* __PERF_C2C_DIAGNOSIS_H */
