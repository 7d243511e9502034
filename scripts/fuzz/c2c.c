// SPDX-License-Identifier: GPL-2.0
/* A recording, through the session, the model and the diagnosis, to each form of output. */
#include <linux/kernel.h>
#include "util/c2c/compare.h"
#include "util/c2c/diagnosis.h"
#include "util/c2c/export.h"
#include "util/c2c/report.h"
#include "util/callchain.h"
#include "util/sort.h"
#include "util/symbol.h"
#include "fuzzer.h"

enum {
	MODE_VARIANT	= 3,
	MODE_DOUBLE_CL	= 4,
	MODE_SHOW_ALL	= 8,
	MODE_BY_TASK	= 16,
	MODE_NODES_SHIFT = 5,
};

static const char *grouping(u8 mode)
{
	return mode & MODE_BY_TASK ? "offset,pid,tid,dso" : "offset,iaddr";
}

static int read_model(struct c2c_model *model, const char *path, u8 mode, struct c2c_sink *sink)
{
	static const char * const displays[] = { NULL, "lcl", "rmt", "peer" };
	struct c2c_options opts = {
		.double_cl	= mode & MODE_DOUBLE_CL,
		.show_all	= mode & MODE_SHOW_ALL,
		.stats_only	= sink,
		.sink		= sink,
	};

	chk_double_cl = opts.double_cl;
	assert(!c2c_options__parse(&opts, displays[mode & MODE_VARIANT], grouping(mode)));
	if (c2c_model__open(model, &opts, path))
		return -1;

	accept_only_small_spe(&model->tool);
	return c2c_model__read(model);
}

void fuzz_c2c(const u8 *data, size_t size, u8 mode)
{
	struct c2c_model model;
	struct c2c_view view = {
		.model		= &model,
		.node_info	= min(mode >> MODE_NODES_SHIFT, C2C_NODE_CPUS),
	};

	if (!read_model(&model, as_file(data, size), mode, /*sink=*/NULL)) {
		FILE *fp = open_output();
		double share;

		c2c_view__fprintf(&view, grouping(mode), fp);
		close_output(fp, expect_text);
		c2c_model__false_share(&model, &share);
	}
	c2c_model__exit(&model);
}

static void write_diagnosis(struct c2c_model *model)
{
	struct c2c_diagnosis diagnosis;
	FILE *fp;

	if (!c2c_diagnosis__init(&diagnosis, model)) {
		fp = open_output();
		assert(!c2c_diagnosis__fprintf_json(&diagnosis, /*limits=*/NULL, fp));
		close_output(fp, expect_json);

		fp = open_output();
		assert(!c2c_diagnosis__fprintf_html(&diagnosis, fp));
		close_output(fp, expect_html);
	}
	c2c_diagnosis__exit(&diagnosis);
}

static void write_comparison(struct c2c_model *model)
{
	struct c2c_comparison comparison = {};
	FILE *fp;

	if (model->log.nr && !c2c_comparison__add(&comparison, model, C2C_OLD) &&
	    !c2c_comparison__add(&comparison, model, C2C_NEW)) {
		c2c_comparison__finish(&comparison);

		fp = open_output();
		c2c_comparison__fprintf_json(&comparison, fp);
		close_output(fp, expect_json);

		fp = open_output();
		c2c_comparison__fprintf(&comparison, fp);
		close_output(fp, expect_text);
	}
	c2c_comparison__exit(&comparison);
}

static void write_samples(const char *path, bool json_lines)
{
	FILE *fp = open_output();
	struct c2c_export export;
	struct c2c_model model;

	/* The rows before an error are whole as well. */
	c2c_export__init(&export, fp, json_lines);
	read_model(&model, path, /*mode=*/0, &export.sink);
	c2c_model__exit(&model);
	close_output(fp, json_lines ? expect_json_lines : expect_csv);
}

void fuzz_writers(const u8 *data, size_t size, u8 mode)
{
	const char *path = as_file(data, size);
	struct c2c_model model;

	if (mode & 2) {
		write_samples(path, /*json_lines=*/mode & 1);
		return;
	}

	if (!read_model(&model, path, mode & ~MODE_VARIANT, /*sink=*/NULL)) {
		write_diagnosis(&model);
		write_comparison(&model);
	}
	c2c_model__exit(&model);
}
