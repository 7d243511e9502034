// SPDX-License-Identifier: GPL-2.0
/* What perf mem and perf c2c record when the hardware cannot, and why. */
#include "mem-fallback.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>
#include <api/fs/fs.h>
#include <linux/kernel.h>

#include "debug.h"
#include "event.h"
#include "evlist.h"
#include "evsel.h"
#include "mem-estimate/estimator.h"
#include "mem-events.h"
#include "parse-events.h"
#include "pmu.h"
#include "target.h"

#define REASON_SIZE	160

static char notice[REASON_SIZE + 128];

/* Returns 0 if perf can sample itself with @events, and otherwise a negative errno. */
static int try_open(const char *events, bool user_only)
{
	struct evlist *evlist = evlist__new();
	struct parse_events_error error;
	char self[16];
	struct target target = { .tid = self, .uses_mmap = true };
	struct evsel *evsel;
	int err;

	if (!evlist)
		return -ENOMEM;

	parse_events_error__init(&error);
	err = parse_events(evlist, events, &error) ? -ENOENT : 0;
	parse_events_error__exit(&error);

	evlist__for_each_entry(evlist, evsel) {
		struct perf_event_attr *attr = &evsel->core.attr;

		attr->disabled = evsel__is_group_leader(evsel);
		attr->exclude_kernel = attr->exclude_hv = user_only;
		if (evsel->precise_max)
			attr->precise_ip = 3;
		if (!attr->sample_period)
			attr->sample_period = 1 << 20;
	}
	scnprintf(self, sizeof(self), "%d", getpid());
	if (!err)
		err = evlist__create_maps(evlist, &target) ? -ENOMEM : evlist__open(evlist);
	evlist__put(evlist);
	return err;
}

static bool in_sysfs(const char *name)
{
	char path[PATH_MAX];

	scnprintf(path, sizeof(path), "%s/%s", sysfs__mountpoint() ?: "/sys", name);
	return !access(path, F_OK);
}

static bool is_denial(int err)
{
	return err == -EACCES || err == -EPERM;
}

static void explain_denial(int err, char *reason)
{
	int paranoid = perf_event_paranoid();

	/* The sysctl gives EACCES, and the filters of container runtimes do not. */
	if (err == -EACCES && paranoid > 2 && paranoid != INT_MAX)
		scnprintf(reason, REASON_SIZE,
			  "kernel.perf_event_paranoid is %d, and must be 2 or less without CAP_PERFMON",
			  paranoid);
	else if (err == -ENOENT && !in_sysfs("bus"))
		scnprintf(reason, REASON_SIZE,
			  "perf finds its events in sysfs, which is not mounted");
	else if (prctl(PR_GET_SECCOMP) > 0)
		scnprintf(reason, REASON_SIZE,
			  "perf_event_open() fails under a seccomp filter, such as a container's: %s",
			  strerror(-err));
	else if (is_denial(err))
		scnprintf(reason, REASON_SIZE, "a security module forbids perf_event_open()");
	else if (paranoid == INT_MAX)
		scnprintf(reason, REASON_SIZE, "the kernel was built without CONFIG_PERF_EVENTS");
	else
		scnprintf(reason, REASON_SIZE, "perf_event_open() fails: %s", strerror(-err));
}

static const char *explain_no_pmu(void)
{
	/* ACPI makes this device if the CPUs have SPE, whether or not the driver takes it. */
	if (in_sysfs("bus/platform/devices/arm,spe-v1"))
		return "Arm SPE is there, but needs the arm_spe_pmu module and kpti=off";
	return "no PMU supports the memory events";
}

static bool any_selected(void)
{
	return memchr(perf_mem_record, true, sizeof(perf_mem_record));
}

static void select_none(void)
{
	memset(perf_mem_record, 0, sizeof(perf_mem_record));
}

static void drop_unsupported(struct perf_pmu *pmu, char *reason)
{
	for (int i = 0; i < PERF_MEM_EVENTS__MAX; i++) {
		if (!perf_mem_record[i] || perf_pmu__mem_events_ptr(pmu, i)->supported)
			continue;

		perf_mem_record[i] = false;
		scnprintf(reason, REASON_SIZE, "the %s PMU has no event for %s", pmu->name,
			  i == PERF_MEM_EVENTS__LOAD ? "loads" :
			  i == PERF_MEM_EVENTS__STORE ? "stores" : "loads and stores");
	}
}

/* Some PMUs cannot leave out the kernel, and some are for privileged users only. */
static void drop_forbidden(struct perf_pmu *pmu, char *reason)
{
	for (int i = 0; i < PERF_MEM_EVENTS__MAX; i++) {
		char buf[128];
		const char *name = perf_pmu__mem_events_name(pmu, i, buf, sizeof(buf));

		if (!perf_mem_record[i] || !name || !try_open(name, /*user_only=*/true))
			continue;

		perf_mem_record[i] = false;
		scnprintf(reason, REASON_SIZE,
			  "the %s PMU needs CAP_PERFMON or a lower kernel.perf_event_paranoid (it is %d)",
			  pmu->name, perf_event_paranoid());
	}
}

static const char *timer_event(void)
{
	if (mem_estimator__can_be_precise() && !try_open("cycles:pp", /*user_only=*/true))
		return "cycles:pp";
	return "cpu-clock";
}

int mem_fallback__choose(struct mem_fallback *fallback)
{
	const char *unsupported = mem_estimator__unsupported();
	struct perf_pmu *pmu = perf_mem_events_find_pmu();
	int err = try_open("cpu-clock", /*user_only=*/true);
	bool one_kind = !perf_mem_record[PERF_MEM_EVENTS__LOAD_STORE] &&
			perf_mem_record[PERF_MEM_EVENTS__LOAD] !=
			perf_mem_record[PERF_MEM_EVENTS__STORE];
	char reason[REASON_SIZE] = "";

	if (err) {
		explain_denial(err, reason);
		pr_err("failed: cannot sample: %s\n", reason);
		return -1;
	}
	fallback->user_only = is_denial(try_open("cpu-clock", /*user_only=*/false));

	if (fallback->estimate) {
		select_none();
		strcpy(reason, "--estimate was given");
	} else if (!pmu || perf_pmu__mem_events_init()) {
		select_none();
		scnprintf(reason, sizeof(reason), "%s", explain_no_pmu());
	} else {
		drop_unsupported(pmu, reason);
		if (fallback->user_only)
			drop_forbidden(pmu, reason);
	}
	if (!*reason)
		return 0;

	if (!unsupported && (fallback->estimate || !fallback->estimate_set)) {
		fallback->event = timer_event();
		scnprintf(notice, sizeof(notice), "Estimating addresses from %s samples: %s.%s\n",
			  fallback->event, reason,
			  one_kind ? " Both loads and stores are recorded." : "");
	} else if (any_selected()) {
		scnprintf(notice, sizeof(notice), "Recording only some accesses: %s.\n", reason);
	} else {
		pr_err("failed: %s\n", reason);
		if (unsupported)
			pr_err("Cannot estimate addresses: %s.\n", unsupported);
		return -1;
	}
	return 0;
}

void mem_fallback__announce(void)
{
	pr_warning("%s", notice);
}

void mem_fallback__add_args(const struct mem_fallback *fallback, const char **argv, int *argc)
{
	if (!fallback->event)
		return;

	argv[(*argc)++] = "--estimate-addr";
	argv[(*argc)++] = "-e";
	argv[(*argc)++] = fallback->event;
}

void mem_fallback__list(void)
{
	for (int i = 0; i < PERF_MEM_EVENTS__MAX; i++) {
		if (perf_mem_events[i].tag) {
			fprintf(stderr, "%-13s: %s\n", perf_mem_events[i].tag,
				mem_estimator__unsupported() ? "not supported" : "estimated");
		}
	}
}
