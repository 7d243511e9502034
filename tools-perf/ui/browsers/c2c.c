// SPDX-License-Identifier: GPL-2.0
/* The TUI of 'perf c2c report'. */
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/ttydefaults.h>
#include "ui/browsers/hists.h"
#include "ui/keysyms.h"
#include "ui/libslang.h"
#include "ui/util.h"
#include "util/annotate.h"
#include "util/c2c/diagnosis.h"
#include "util/c2c/report.h"
#include "util/debug.h"
#include "util/dso.h"
#include "util/evsel.h"
#include "util/map.h"
#include "util/sample.h"
#include "util/symbol.h"
#include "c2c-hists.h"

struct c2c_browser {
	struct hist_browser	 hb;
	char			 title[160];
};

/* The function view calls back with an entry and nothing else. */
static struct c2c_view *view;

static int get_title(struct hist_browser *hb, char *buf, size_t size)
{
	return scnprintf(buf, size, "%s", container_of(hb, struct c2c_browser, hb)->title);
}

static void c2c_browser__init(struct c2c_browser *browser, struct c2c_hists *hists)
{
	hist_browser__init(&browser->hb, &hists->hists);
	browser->hb.title = get_title;

	/* Makes Ctrl-C a key like any other. */
	SLang_reset_tty();
	SLang_init_tty(0, 0, 0);
	SLtty_set_suspend_state(true);
}

static int c2c_browser__run(struct c2c_browser *browser, const char *help)
{
	int key = 0;

	/* To the hist browser, the key that folds an entry is '+'. */
	do {
		key = hist_browser__run(&browser->hb, "? - help", /*warn_lost_event=*/true,
					key == K_ENTER ? '+' : 0);
	} while (key == K_ENTER);

	if (key == '?')
		ui_browser__help_window(&browser->hb.b, help);
	return key == CTRL('c') ? 'q' : key;
}

/* Gives one symbol its samples, and its event the total that they are a share of. */
static int count_samples(struct map_symbol *ms, struct evsel *evsel)
{
	struct c2c_model *model = view->model;
	struct addr_map_symbol ams = { .ms = *ms };
	const struct c2c_sample *access;
	struct c2c_log_reader reader;
	struct hists *hists = evsel__hists(evsel);
	u64 period = 0, nr = 0;
	int err = 0;

	symbol__annotate_zero_histograms(ms->sym);
	c2c_log_reader__init(&reader, &model->log);
	while (!err && (access = c2c_log_reader__next(&reader))) {
		struct map *map = c2c_region(&model->tasks, access->code)->map;

		if (c2c_source(model, access->source)->evsel != evsel)
			continue;

		nr++;
		period += access->period;
		if (!map || !RC_CHK_EQUAL(map__dso(map), map__dso(ms->map)))
			continue;

		ams.al_addr = map__map_ip(map, access->ip);
		if (ams.al_addr >= ms->sym->start && ams.al_addr < ms->sym->end) {
			struct perf_sample sample = { .evsel = evsel, .period = access->period };

			err = addr_map_symbol__inc_samples(&ams, &sample);
		}
	}

	hists->stats.nr_samples = hists->stats.nr_non_filtered_samples = nr;
	hists->stats.total_period = hists->stats.total_non_filtered_period = period;
	return err;
}

static void annotate_row(struct hist_browser *hb)
{
	struct hist_entry *he = hb->he_selection;
	struct evsel *evsel;

	if (!he || !he->ms.sym ||
	    !c2c_options__coalesces(&view->model->opts, C2C_COALESCE_IADDR)) {
		ui_browser__help_window(&hb->b, "This row has no symbol to annotate.");
		return;
	}

	evsel = container_of(he, struct c2c_hist_entry, he)->evsel;
	if (count_samples(&he->ms, evsel))
		ui__error("Not enough memory to annotate.\n");
	else
		hist_entry__tui_annotate(he, evsel, NULL, he->ip);
}

#define MAX_FINDING_LINES	100

static int show_finding(struct hist_browser *hb, struct c2c_line *line)
{
	char *text = NULL;
	size_t size;
	FILE *fp;

	if (!line->rank) {
		ui_browser__help_window(&hb->b, "Nothing suggests that this line is contended.");
		return 0;
	}

	fp = c2c_line__explain(view->model, line) ? NULL : open_memstream(&text, &size);
	if (!fp)
		return -ENOMEM;

	c2c_line__fprintf_finding(view->model, line, fp);
	if (!fclose(fp)) {
		char *lines[MAX_FINDING_LINES], *rest = text;
		int nr = 0;

		/* A menu, because it scrolls. */
		while (nr < MAX_FINDING_LINES && rest && *rest)
			lines[nr++] = strsep(&rest, "\n");
		ui__popup_menu(nr, lines, /*keyp=*/NULL);
	}
	free(text);
	return 0;
}

static int browse_rows(struct hist_entry *he)
{
	static const char help[] =
	" ENTER  Expand or collapse call chains\n"
	" n      Show more or less of each node\n"
	" s      Show long symbols and source lines in full\n"
	" a      Annotate the instruction\n"
	" v      Explain the verdict, and what to change\n"
	" q      Go back to the list of cache lines\n";
	struct c2c_hists *hists = c2c_hists__of_rows(he);
	struct c2c_browser browser = {};

	if (!hists)
		return -ENOMEM;

	c2c_browser__init(&browser, hists);
	scnprintf(browser.title, sizeof(browser.title), "Cacheline 0x%" PRIx64,
		  c2c_hist_entry__line(he)->address);

	while (!c2c_hists__update_columns(hists)) {
		int key = c2c_browser__run(&browser, help);

		if (key == 'q' || key == K_ESC)
			return 0;
		if (key == 's')
			view->full_symbols = !view->full_symbols;
		else if (key == 'n')
			view->node_info = (view->node_info + 1) % C2C_NODE_INFO_MAX;
		else if (key == 'a')
			annotate_row(&browser.hb);
		else if (key == 'v' && show_finding(&browser.hb, c2c_hist_entry__line(he)))
			break;
	}
	return -ENOMEM;
}

static int browse_functions(struct c2c_hists *lines, const char *grouping)
{
	struct c2c_function_view_args args = {
		.cl_hists	  = lines,
		.cl_sort	  = grouping,
		.symbol_full	  = view->full_symbols,
		.browse_cacheline = browse_rows,
	};

	if (view->model->estimated) {
		ui__warning("The function view ranks by latency, which timer samples lack.\n");
		return 0;
	}

	for (struct rb_node *nd = rb_first_cached(&lines->hists.entries); nd; nd = rb_next(nd)) {
		if (!c2c_hists__of_rows(rb_entry(nd, struct hist_entry, rb_node)))
			return -ENOMEM;
	}

	/* It reports its own failures. */
	perf_c2c__browse_function_view(&args);
	return 0;
}

int c2c_view__browse(struct c2c_view *to_browse, const char *grouping)
{
	static const char help[] =
	" d      Show the accesses to this cache line\n"
	" v      Explain the verdict, and what to change\n"
	" ENTER  Expand or collapse call chains\n"
	" TAB    Go to the function view\n"
	" q      Quit\n";
	struct c2c_hists *lines = c2c_hists__of_lines(to_browse);
	struct c2c_browser browser = {};
	int key, err = 0;

	if (!lines)
		return -ENOMEM;

	view = to_browse;
	c2c_browser__init(&browser, lines);
	scnprintf(browser.title, sizeof(browser.title),
		  "Shared Data Cache Line Table     (%" PRIu64 " entries, sorted on %s)",
		  lines->hists.nr_entries, c2c_model__order_name(view->model));

	while (!err && (key = c2c_browser__run(&browser, help)) != 'q') {
		if (key == 'd' && browser.hb.he_selection)
			err = browse_rows(browser.hb.he_selection);
		else if (key == 'v' && browser.hb.he_selection)
			err = show_finding(&browser.hb,
					   c2c_hist_entry__line(browser.hb.he_selection));
		else if (key == K_TAB)
			err = browse_functions(lines, grouping);
	}

	c2c_hists__delete(lines);
	return err;
}
