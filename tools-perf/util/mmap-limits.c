// SPDX-License-Identifier: GPL-2.0
/* What /proc and sysfs tell of the limits on an event's buffers. */
#include "mmap-limits.h"

#include <errno.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include <api/fs/fs.h>
#include <internal/lib.h>
#include <linux/kernel.h>
#include <linux/sizes.h>
#include <linux/string.h>
#include <perf/cpumap.h>

#include "cap.h"
#include "env.h"
#include "event.h"
#include "pmu.h"

#define DEFAULT_MAX_PAGE_ORDER	10

/* Returns the rest of the first line of @dir/@name that contains @key, to be freed. */
static char *text_after(const char *dir, const char *name, const char *key)
{
	char path[PATH_MAX], *line = NULL, *text = NULL;
	size_t size;
	FILE *file;

	scnprintf(path, sizeof(path), "%s/%s", dir ?: "", name);
	file = fopen(path, "r");
	if (!file)
		return NULL;

	while (!text && getline(&line, &size, file) > 0) {
		char *found = strstr(line, key);

		if (found)
			text = strdup(strim(found + strlen(key)));
	}
	free(line);
	fclose(file);
	return text;
}

static u64 meminfo_bytes(const char *dir, const char *key)
{
	char *text = text_after(dir, "meminfo", key);
	u64 kb = text ? strtoull(text, NULL, 10) : 0;

	free(text);
	return kb * 1024;
}

/* A cpuset can confine perf to some of the nodes. */
static u64 memory_of_allowed_nodes(void)
{
	char *list = text_after(procfs__mountpoint(), "self/status", "Mems_allowed_list:");
	/* Lists of nodes have the syntax of lists of CPUs. */
	struct perf_cpu_map *nodes = list ? perf_cpu_map__new(list) : NULL;
	struct perf_cpu node;
	unsigned int idx;
	u64 sum = 0;

	perf_cpu_map__for_each_cpu(node, idx, nodes) {
		char dir[PATH_MAX];

		scnprintf(dir, sizeof(dir), "%s/devices/system/node/node%d",
			  sysfs__mountpoint() ?: "", node.cpu);
		sum += meminfo_bytes(dir, "MemFree:") + meminfo_bytes(dir, "SReclaimable:") +
		       meminfo_bytes(dir, "Active(file):") + meminfo_bytes(dir, "Inactive(file):");
	}
	perf_cpu_map__put(nodes);
	free(list);
	return sum;
}

/* A line of buddyinfo names the zone, then has a count for each order from 0. */
static int max_page_order(void)
{
	char *text = text_after(procfs__mountpoint(), "buddyinfo", "zone"), *state;
	int words = 0;

	for (char *word = text ? strtok_r(text, " ", &state) : NULL; word;
	     word = strtok_r(NULL, " ", &state))
		words++;
	free(text);
	return words >= 2 ? words - 2 : DEFAULT_MAX_PAGE_ORDER;
}

static u64 mlock_rlimit(void)
{
	struct rlimit limit;

	if (perf_event_paranoid() < 0 || getrlimit(RLIMIT_MEMLOCK, &limit) ||
	    limit.rlim_cur == RLIM_INFINITY)
		return UINT64_MAX;

	return limit.rlim_cur;
}

void mmap_limits__read(struct mmap_limits *limits, const struct perf_pmu *aux_pmu,
		       bool aux_overwrite, struct perf_env *env, int err)
{
	u64 block = (u64)page_size << max_page_order();
	u64 listable = block / (perf_env__kernel_is_64_bit(env) ? 8 : 4) * page_size;
	int mlock_kb = 0;

	sysctl__read_int("kernel/perf_event_mlock_kb", &mlock_kb);

	*limits = (struct mmap_limits) {
		.page_size = page_size,
		/* The kernel's list shares its block with a header; libperf's mask is an int. */
		.max_data_size = min_t(u64, listable / 2, SZ_2G),
		.max_aux_size = listable,
		.memory = min(meminfo_bytes(procfs__mountpoint(), "MemAvailable:") ?: UINT64_MAX,
			      memory_of_allowed_nodes() ?: UINT64_MAX),
		.mlock_per_cpu = mlock_kb * 1024ULL,
		.mlock_rlimit = mlock_rlimit(),
		.nr_online_cpus = sysconf(_SC_NPROCESSORS_ONLN),
	};

	/* EPERM shows that the capability does not count, as in a user namespace. */
	if (err != EPERM && perf_cap__capable(CAP_IPC_LOCK))
		limits->mlock_rlimit = UINT64_MAX;

	if (!aux_pmu)
		return;

	/* Without this file, the limit is the same for every driver. */
	perf_pmu__scan_file(aux_pmu, "aux_max_size", "%" SCNu64, &limits->max_aux_size);

	if (aux_overwrite && !strcmp(aux_pmu->name, "intel_bts"))
		limits->max_aux_size = block;
}
