// SPDX-License-Identifier: GPL-2.0
/*
 * The kernel refuses a buffer with a bare ENOMEM or EPERM. Work out from its
 * rules which limit was hit, and what would fit.
 */
#include "mmap-failure.h"

#include <errno.h>
#include <inttypes.h>

#include <internal/lib.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <perf/cpumap.h>
#include <perf/threadmap.h>

#include "debug.h"
#include "evlist.h"
#include "evsel.h"
#include "pmu.h"
#include "record.h"
#include "strbuf.h"

struct size_text {
	char text[24];
};

static struct size_text human_size(u64 bytes)
{
	static const char units[] = "KMGT";
	double value = bytes / 1024.0;
	struct size_text size;
	int unit = 0;

	for (; value >= 1024 && units[unit + 1]; unit++)
		value /= 1024;

	scnprintf(size.text, sizeof(size.text), "%.*f %ciB", value != (u64)value, value,
		  units[unit]);
	return size;
}

/* A power of two, as -m takes it. */
static struct size_text option_size(u64 bytes)
{
	static const char units[] = "KMG";
	struct size_text size;
	int unit = 0;

	for (bytes /= 1024; bytes >= 1024 && units[unit + 1]; unit++)
		bytes /= 1024;

	scnprintf(size.text, sizeof(size.text), "%" PRIu64 "%c", bytes, units[unit]);
	return size;
}

static u64 total_size(const struct mmap_request *req, const struct mmap_limits *limits)
{
	return req->nr_data * (req->data_size + limits->page_size) + req->nr_aux * req->aux_size;
}

/* The rest is for page tables, and for the workload. */
static u64 usable_memory(const struct mmap_limits *limits)
{
	return limits->memory - limits->memory / 16;
}

static u64 lockable_memory(const struct mmap_limits *limits)
{
	u64 allowance = round_down(limits->mlock_per_cpu, limits->page_size) *
			limits->nr_online_cpus;

	return limits->mlock_rlimit == UINT64_MAX ? UINT64_MAX : allowance + limits->mlock_rlimit;
}

/* Shrinks @req until it is within the size limits and @budget, if it can be. */
static bool shrink_to_fit(struct mmap_request *req, const struct mmap_limits *limits, u64 budget)
{
	req->data_size = min(req->data_size, limits->max_data_size);
	req->aux_size = min(req->aux_size, limits->max_aux_size);

	while (total_size(req, limits) > budget) {
		/* Most drivers need two pages. */
		bool aux_can_shrink = req->nr_aux && req->aux_size > 2 * limits->page_size;
		bool data_can_shrink = req->data_size > limits->page_size;

		if (aux_can_shrink && (req->aux_size >= req->data_size || !data_can_shrink))
			req->aux_size /= 2;
		else if (data_can_shrink)
			req->data_size /= 2;
		else
			return false;
	}
	return true;
}

static void add_request(const struct mmap_request *req, const struct mmap_limits *limits,
			struct strbuf *out)
{
	unsigned int nr = req->nr_aux ?: req->nr_data;

	strbuf_addf(out, "Asked for %s in all: ", human_size(total_size(req, limits)).text);
	if (req->nr_aux)
		strbuf_addf(out, "an AUX area of %s and ", human_size(req->aux_size).text);
	strbuf_addf(out, "a data buffer of %s for %s%u %s%s.\n", human_size(req->data_size).text,
		    nr > 1 ? "each of " : "", nr, req->per_thread ? "thread" : "CPU",
		    nr > 1 ? "s" : "");
}

static void add_smaller_request(struct mmap_request req, const struct mmap_limits *limits,
				u64 lockable, struct strbuf *out)
{
	if (!shrink_to_fit(&req, limits, min(usable_memory(limits), lockable))) {
		strbuf_addf(out, "No size fits. Record fewer %s.\n",
			    req.per_thread ? "threads" : "CPUs, with -C");
		return;
	}

	strbuf_addf(out, "Try -m %s", option_size(req.data_size).text);
	if (req.nr_aux)
		strbuf_addf(out, ",%s", option_size(req.aux_size).text);
	strbuf_addf(out, " (%s in all).\n", human_size(total_size(&req, limits)).text);
}

static void explain_locked_memory(const struct mmap_request *req, const struct mmap_limits *limits,
				  struct strbuf *out)
{
	u64 total = total_size(req, limits), lockable = lockable_memory(limits);
	struct mmap_request unlocked = *req;
	u64 per_cpu;

	strbuf_addf(out, "over the locked-memory limit of %s.\n", human_size(lockable).text);
	strbuf_addf(out, "That is kernel.perf_event_mlock_kb (%s) for each online CPU, ",
		    human_size(limits->mlock_per_cpu).text);
	strbuf_addf(out, "plus ulimit -l (%s).\n", human_size(limits->mlock_rlimit).text);
	if (total <= lockable) {
		strbuf_addstr(out, "Other perf buffers of this user use some of the former.\n");
		lockable = limits->mlock_rlimit;
	}
	add_request(req, limits, out);
	add_smaller_request(*req, limits, lockable, out);

	/* Only if nothing else stands in the way. */
	if (!shrink_to_fit(&unlocked, limits, usable_memory(limits)) ||
	    total_size(&unlocked, limits) != total)
		return;

	/* On top of today's allowance, which other buffers may be using. */
	per_cpu = limits->mlock_per_cpu +
		  roundup(DIV_ROUND_UP(total, limits->nr_online_cpus), limits->page_size);

	strbuf_addf(out, "Or keep the size, with 'ulimit -l %" PRIu64 "' ", total / 1024);
	strbuf_addstr(out, "if the hard limit allows it, with\n");
	strbuf_addf(out, "'sysctl kernel.perf_event_mlock_kb=%" PRIu64 "' ", per_cpu / 1024);
	strbuf_addstr(out, "as root, or with CAP_IPC_LOCK.\n");
}

static bool add_memory_cause(const struct mmap_request *req, const struct mmap_limits *limits,
			     struct strbuf *out)
{
	if (req->nr_aux && req->aux_size > limits->max_aux_size)
		strbuf_addf(out, "this kernel limits an AUX area of %s to %s.\n", req->aux_pmu,
			    human_size(limits->max_aux_size).text);
	else if (req->data_size > limits->max_data_size)
		strbuf_addf(out, "a data buffer is limited to %s.\n",
			    human_size(limits->max_data_size).text);
	else if (total_size(req, limits) > usable_memory(limits))
		strbuf_addf(out, "too little memory, %s is available.\n",
			    human_size(limits->memory).text);
	else
		return false;

	return true;
}

void mmap_failure__explain(const struct mmap_request *req, const struct mmap_limits *limits,
			   int err, struct strbuf *out)
{
	char buf[STRERR_BUFSIZE];

	strbuf_addstr(out, "Cannot map the buffers: ");

	if (err == EPERM && lockable_memory(limits) != UINT64_MAX) {
		explain_locked_memory(req, limits, out);
		return;
	}

	if (err == ENOMEM && add_memory_cause(req, limits, out)) {
		add_request(req, limits, out);
		add_smaller_request(*req, limits, lockable_memory(limits), out);
		return;
	}

	strbuf_addf(out, "%s.\n", str_error_r(err, buf, sizeof(buf)));
	add_request(req, limits, out);
	if (err != ENOMEM)
		return;

	strbuf_addstr(out, "That is within the kernel's size limit and the available memory.\n");
	if (req->nr_aux)
		strbuf_addf(out, "The %s driver may have refused the size or the event.\n",
			    req->aux_pmu);
	strbuf_addstr(out, "Memory may be fragmented, or limited by a cgroup or ulimit -v.\n");
	strbuf_addstr(out, "See dmesg, and try without -m.\n");
}

void mmap_failure__report(struct evlist *evlist, const struct record_opts *opts,
			  struct perf_env *env, int err)
{
	struct perf_evlist *core = evlist__core(evlist);
	struct mmap_request req = {
		.data_size = core->mmap_len - page_size,
		.aux_size = (u64)opts->auxtrace_mmap_pages * page_size,
		.per_thread = perf_cpu_map__has_any_cpu(core->user_requested_cpus),
	};
	const struct perf_pmu *aux_pmu = NULL;
	bool forward = false, backward = false;
	struct perf_cpu_map *aux_cpus = NULL;
	struct strbuf text = STRBUF_INIT;
	struct mmap_limits limits;
	struct evsel *evsel;

	evlist__for_each_entry(evlist, evsel) {
		backward |= evsel->core.attr.write_backward;
		forward |= !evsel->core.attr.write_backward;
		if (evsel->needs_auxtrace_mmap && req.aux_size) {
			aux_pmu = evsel__find_pmu(evsel);
			perf_cpu_map__merge(&aux_cpus, evsel->core.cpus);
		}
	}

	/* Events that write backward have buffers of their own. */
	req.nr_data = core->nr_mmaps * (forward + backward);
	if (aux_pmu) {
		req.aux_pmu = aux_pmu->name;
		req.nr_aux = req.per_thread ? perf_thread_map__nr(core->threads) :
					      (int)perf_cpu_map__nr(aux_cpus);
	}
	perf_cpu_map__put(aux_cpus);

	mmap_limits__read(&limits, aux_pmu,
			  opts->auxtrace_snapshot_mode || opts->auxtrace_sample_mode, env, err);
	mmap_failure__explain(&req, &limits, err, &text);
	pr_err("%s", text.buf);
	strbuf_release(&text);
}
