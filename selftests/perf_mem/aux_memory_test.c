// SPDX-License-Identifier: GPL-2.0
/*
 * An AUX area that cannot be had must cost nothing: no leak, no warning, and
 * no visit from the OOM killer. These tests read machine-wide counters, so they
 * need an otherwise idle machine.
 */
#include <sched.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>

#include "aux_area.h"

#define CGROUP_ROOT	"/sys/fs/cgroup"
#define CGROUP		CGROUP_ROOT "/perf_aux_test"
#define FAIL_PAGES	"/sys/kernel/debug/fail_page_alloc/"
#define FAIL_SLAB	"/sys/kernel/debug/failslab/"

/* A user with no perf buffers of its own. */
#define USER		0x7ffe0001

/* Settings that a test has changed, to be put back. */
struct changes {
	struct setting {
		const char *path;
		char old[32];
	} list[8];
	int nr;
};

FIXTURE(memory) {
	struct aux aux;
	long long oom_kills, warnings;
	struct changes changes;
};

static bool write_file(const char *path, const char *text)
{
	int fd = open(path, O_WRONLY);
	bool ok = fd >= 0 && write(fd, text, strlen(text)) == strlen(text);

	close(fd);
	return ok;
}

static bool write_number(const char *path, unsigned long long number)
{
	char text[32];

	snprintf(text, sizeof(text), "%llu", number);
	return write_file(path, text);
}

/* Changes a setting until the end of the test. */
static bool change(struct changes *changes, const char *path, const char *value)
{
	struct setting *setting = &changes->list[changes->nr];
	int fd = open(path, O_RDONLY);
	bool ok = fd >= 0 && read(fd, setting->old, sizeof(setting->old) - 1) > 0;

	close(fd);
	if (!ok)
		return false;
	setting->path = path;
	changes->nr++;
	return write_file(path, value);
}

static long long vm_counter(const char *key)
{
	write_file("/proc/sys/vm/stat_refresh", "1");
	return file_value("/proc/vmstat", key);
}

/* Bytes that the page allocator has handed out since boot, from all zones. */
static __u64 ever_allocated(void)
{
	return file_value("/proc/vmstat", "pgalloc_") * PAGE;
}

/* With those on the per-CPU lists, which the count of free pages leaves out. */
static long long free_pages(void)
{
	return vm_counter("nr_free_pages ") + file_value("/proc/zoneinfo", "count:");
}

static int open_event(struct aux *aux)
{
	return aux_open(aux, aux_attr("aux_test", PAGE, WORD));
}

FIXTURE_SETUP(memory)
{
	if (!have_test_pmu())
		SKIP(return, NO_TEST_PMU);
	self->oom_kills = vm_counter("oom_kill ");
	self->warnings = file_value("/sys/kernel/warn_count", "");
	if (self->oom_kills < 0)
		SKIP(return, "needs CONFIG_VM_EVENT_COUNTERS");
}

/* In the parent, so that it runs even if the test is killed. */
FIXTURE_TEARDOWN_PARENT(memory)
{
	for (int i = self->changes.nr - 1; i >= 0; i--)
		write_file(self->changes.list[i].path, self->changes.list[i].old);
	rmdir(CGROUP);

	EXPECT_EQ(self->oom_kills, vm_counter("oom_kill "));
	EXPECT_EQ(self->warnings, file_value("/sys/kernel/warn_count", ""));
}

TEST_F(memory, more_than_memory)
{
	__u64 total = file_value("/proc/meminfo", "MemTotal:") * 1024, size = PAGE, before;

	if (sizeof(long) < 8)
		SKIP(return, "the address space is the limit");
	while (size <= total)
		size *= 2;

	ASSERT_EQ(0, open_event(&self->aux));
	before = ever_allocated();
	for (; size <= 4096 * GIB; size *= 2)
		EXPECT_EQ(-ENOMEM, aux_map(&self->aux, size, PROT_RW));

	/* The slack is for other tasks, and for the VMAs. */
	EXPECT_GT(256 * PAGE, ever_allocated() - before);
}

static bool enter_cgroup(const char *controller)
{
	return write_file(CGROUP_ROOT "/cgroup.subtree_control", controller) &&
	       !mkdir(CGROUP, 0755) && write_file(CGROUP "/cgroup.procs", "0");
}

static __u64 node_memory(int node)
{
	char path[64], key[32];
	long long kb;

	snprintf(path, sizeof(path), "/sys/devices/system/node/node%d/meminfo", node);
	snprintf(key, sizeof(key), "Node %d MemTotal:", node);
	kb = file_value(path, key);
	return kb < 0 ? 0 : kb * 1024;
}

/* The child stops with an area of @size mapped, or exits with the error. */
static pid_t hold_area(size_t size)
{
	pid_t child = fork();
	struct aux aux;
	int err;

	if (child)
		return child;

	prctl(PR_SET_PDEATHSIG, SIGKILL);
	err = open_event(&aux) ?: aux_map(&aux, size, PROT_RW);
	if (!err)
		raise(SIGSTOP);
	_exit(-err);
}

TEST_F_TIMEOUT(memory, cpuset, SLOW_TEST_SEC)
{
	__u64 node = node_memory(1), size = PAGE, mapped = 0;
	int nr_holders = 0;
	pid_t holders[32];
	char *touched;

	if (!node || node > GIB)
		SKIP(return, "needs a second memory node of at most 1 GiB");
	while (size <= node)
		size *= 2;
	if (!have_memory(size))
		SKIP(return, NO_MEMORY, size / MIB);
	if (!enter_cgroup("+cpuset"))
		SKIP(return, "needs the cpuset controller of cgroup v2");
	ASSERT_TRUE(write_file(CGROUP "/cpuset.mems", "1"));

	/* The machine has room for this, but the cpuset has not. */
	ASSERT_EQ(0, open_event(&self->aux));
	ASSERT_EQ(-ENOMEM, aux_map(&self->aux, size, PROT_RW));
	aux_close(&self->aux);

	/* Take all that it gives. A task can have only one such event at a time. */
	while (size > 16 * MIB) {
		int status;

		ASSERT_GT(ARRAY_SIZE(holders), nr_holders);
		holders[nr_holders] = hold_area(size);
		ASSERT_LT(0, waitpid(holders[nr_holders], &status, WUNTRACED));
		if (WIFSTOPPED(status)) {
			nr_holders++;
			mapped += size;
		} else {
			ASSERT_TRUE(WIFEXITED(status));
			ASSERT_EQ(ENOMEM, WEXITSTATUS(status));
			size /= 2;
		}
	}
	EXPECT_LT(node / 2, mapped);
	EXPECT_GT(node, mapped);

	/* Its tasks can still take page faults. */
	touched = mmap(NULL, MIB, PROT_RW, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	ASSERT_NE(MAP_FAILED, touched);
	memset(touched, 1, MIB);

	while (nr_holders--) {
		kill(holders[nr_holders], SIGKILL);
		waitpid(holders[nr_holders], NULL, 0);
	}
}

TEST_F_TIMEOUT(memory, memory_cgroup, SLOW_TEST_SEC)
{
	/* An area with 256 pages of page tables, and room for 160. */
	__u64 size = 256ULL * PAGE / sizeof(long) * PAGE;
	long long limit = 160 * PAGE;
	cpu_set_t cpus;

	if (!have_memory(size))
		SKIP(return, NO_MEMORY, size / MIB);

	/* Each CPU that it runs on would charge a batch of pages in advance. */
	CPU_ZERO(&cpus);
	CPU_SET(sched_getcpu(), &cpus);
	ASSERT_EQ(0, sched_setaffinity(0, sizeof(cpus), &cpus));

	ASSERT_EQ(0, open_event(&self->aux));
	if (!enter_cgroup("+memory"))
		SKIP(return, "needs the memory controller of cgroup v2");
	ASSERT_TRUE(write_number(CGROUP "/memory.max", limit));

	EXPECT_EQ(-ENOMEM, aux_map(&self->aux, size, PROT_RW));

	/* Had it been full for a moment, a page fault could have killed a task. */
	EXPECT_GT(limit, file_value(CGROUP "/memory.peak", ""));

	/* The area itself is not charged. */
	EXPECT_EQ(0, aux_map(&self->aux, size / 16, PROT_RW));
}

/* Returns a child that has allocated an eighth of an area of @size so far. */
static pid_t start_allocation(struct aux *aux, size_t size)
{
	__u64 before = ever_allocated();
	pid_t child;

	aux->ring.page->aux_offset = AUX_OFFSET;
	aux->ring.page->aux_size = size;

	child = fork();
	if (!child)
		_exit(mmap(NULL, size, PROT_RW, MAP_SHARED, aux->ring.fd,
			   AUX_OFFSET) == MAP_FAILED);

	while (child > 0 && ever_allocated() - before < size / 8)
		usleep(100);
	return child;
}

/*
 * Runs @action while a child allocates an area, again if it comes too late. It
 * gets the child and a second mapping of the data pages, which it must unmap.
 * Returns how much of the area was allocated in the end, in percent.
 */
static int during_allocation(struct __test_metadata *_metadata, struct aux *aux, size_t size,
			     void (*action)(pid_t child, void *data))
{
	for (int attempt = 0; attempt < 10; attempt++) {
		__u64 before = ever_allocated();
		bool in_time;
		pid_t child;
		void *data;

		ASSERT_EQ(0, open_event(aux));
		data = mmap(NULL, AUX_OFFSET, PROT_RW, MAP_SHARED, aux->ring.fd, 0);
		ASSERT_NE(MAP_FAILED, data);

		child = start_allocation(aux, size);
		ASSERT_LT(0, child);
		action(child, data);
		in_time = ever_allocated() - before < size / 4 * 3;
		ASSERT_EQ(child, waitpid(child, NULL, 0));
		aux_close(aux);
		if (in_time)
			return (ever_allocated() - before) * 100 / size;
	}
	return -1;
}

static void kill_child(pid_t child, void *data)
{
	kill(child, SIGKILL);
	munmap(data, AUX_OFFSET);
}

TEST_F_TIMEOUT(memory, fatal_signal, SLOW_TEST_SEC)
{
	long long before = free_pages();
	int percent;

	if (!have_memory(512 * MIB))
		SKIP(return, NO_MEMORY, 512ULL);
	percent = during_allocation(_metadata, &self->aux, 512 * MIB, kill_child);
	if (percent < 0)
		SKIP(return, "the allocation was too quick to interrupt");

	EXPECT_GT(100, percent);
	EXPECT_GT((long long)(16 * MIB / PAGE), before - free_pages());
}

static void unmap_data(pid_t child, void *data)
{
	munmap(data, AUX_OFFSET);
}

TEST_F_TIMEOUT(memory, unmap_during_allocation, SLOW_TEST_SEC)
{
	int percent;

	if (!have_memory(256 * MIB))
		SKIP(return, NO_MEMORY, 256ULL);
	percent = during_allocation(_metadata, &self->aux, 256 * MIB, unmap_data);
	if (percent < 0)
		SKIP(return, "the allocation was too quick to interrupt");

	/* The teardown looks for a warning. */
	EXPECT_LE(100, percent);
}

/* The mmap() that fails holds the last reference to the buffer, and must free all of it. */
TEST_F_TIMEOUT(memory, killed_while_mapping, SLOW_TEST_SEC)
{
	long long before = free_pages();
	int status = 0;

	if (!have_memory(512 * MIB))
		SKIP(return, NO_MEMORY, 512ULL);

	for (int attempt = 0; attempt < 10 && !WIFSIGNALED(status); attempt++) {
		long long tables;
		char path[32];
		pid_t child;

		ASSERT_EQ(0, open_event(&self->aux));
		child = start_allocation(&self->aux, 512 * MIB);
		ASSERT_LT(0, child);

		/* Its page tables grow once it has the pages, and starts to map them. */
		snprintf(path, sizeof(path), "/proc/%d/status", child);
		tables = file_value(path, "VmPTE:");
		while (tables >= 0 && file_value(path, "VmPTE:") == tables)
			;

		aux_close(&self->aux);
		kill(child, SIGKILL);
		ASSERT_EQ(child, waitpid(child, &status, 0));
	}
	if (!WIFSIGNALED(status))
		SKIP(return, "the mapping was too quick to interrupt");

	EXPECT_GT((long long)(16 * MIB / PAGE), before - free_pages());
}

static bool allow_page_failures(struct changes *changes, const char *min_order)
{
	return change(changes, FAIL_PAGES "verbose", "0") &&
	       change(changes, FAIL_PAGES "ignore-gfp-wait", "N") &&
	       change(changes, FAIL_PAGES "ignore-gfp-highmem", "N") &&
	       change(changes, FAIL_PAGES "min-order", min_order);
}

TEST_F_TIMEOUT(memory, no_contiguous_memory, SLOW_TEST_SEC)
{
	/* Four pages of pointers: too large for a slab cache to have one spare. */
	__u64 size = 4ULL * PAGE / sizeof(void *) * PAGE;
	struct aux *aux = &self->aux;

	if (!have_memory(size))
		SKIP(return, NO_MEMORY, size / MIB);
	if (!allow_page_failures(&self->changes, "1"))
		SKIP(return, "needs CONFIG_FAIL_PAGE_ALLOC and debugfs");
	ASSERT_EQ(0, aux_open(aux, aux_attr("aux_test_limited", MIB, WORD * 2)));

	ASSERT_TRUE(change(&self->changes, FAIL_PAGES "task-filter", "Y"));
	ASSERT_TRUE(change(&self->changes, FAIL_PAGES "times", "-1"));
	ASSERT_TRUE(change(&self->changes, FAIL_PAGES "probability", "100"));
	ASSERT_TRUE(write_file("/proc/self/make-it-fail", "1"));

	ASSERT_EQ(0, aux_map(aux, size, PROT_RW));
	EXPECT_EQ(MIB, aux_produce(aux));
	EXPECT_EQ(MIB, aux_check(aux, 0, MIB));
}

/* Fails each allocation of an mmap() in turn. Returns how often the mmap() failed. */
static int fail_each_allocation(struct __test_metadata *_metadata, struct aux *aux, size_t size)
{
	int fd = open("/proc/thread-self/fail-nth", O_RDWR), failures = 0;
	char left[16] = "0";

	ASSERT_LE(0, fd);
	for (int nth = 1; left[0] == '0'; nth++) {
		int err;

		ASSERT_LT(0, dprintf(fd, "%d", nth));
		err = aux_map(aux, size, PROT_RW);
		ASSERT_LT(0, pread(fd, left, sizeof(left), 0));
		ASSERT_EQ(1, write(fd, "0", 1));

		if (err) {
			ASSERT_EQ(-ENOMEM, err);
			failures++;
		}
		aux_unmap(aux);
	}
	close(fd);
	return failures;
}

/* A vmalloc() that fails leaves its pages to a worker. */
static long long settled_vmalloc_kb(long long expected)
{
	long long kb = 0;

	for (int i = 0; i < 100; i++) {
		write_file("/proc/sys/vm/stat_refresh", "1");
		kb = file_value("/proc/meminfo", "VmallocUsed:");
		if (kb <= expected)
			break;
		usleep(20000);
	}
	return kb;
}

/* It holds on to what was freed, and to its shadow. */
static bool have_kasan(void)
{
	return !system("grep -qw kasan_quarantine_put /proc/kallsyms");
}

TEST_F_TIMEOUT(memory, injected_failures, SLOW_TEST_SEC)
{
	const int pages = 32, rounds = 64;
	long long free_before, vmalloc_kb, pinned;
	struct aux *aux = &self->aux;
	__u64 probe = PAGE;

	if (!allow_page_failures(&self->changes, "0") ||
	    !change(&self->changes, FAIL_SLAB "verbose", "0") ||
	    !change(&self->changes, FAIL_SLAB "ignore-gfp-wait", "N"))
		SKIP(return, "needs CONFIG_FAIL_PAGE_ALLOC, CONFIG_FAILSLAB and debugfs");

	/* What spills into VmPin from an area over the allowance shows the user's count. */
	ASSERT_EQ(0, setreuid(USER, 0));
	ASSERT_EQ(0, open_event(aux));
	do {
		probe *= 2;
		ASSERT_EQ(0, aux_map(aux, probe, PROT_RW));
		pinned = file_value("/proc/self/status", "VmPin:");
		aux_unmap(aux);
	} while (!pinned);

	free_before = free_pages();
	/* The slack is for the stacks of kernel threads. */
	vmalloc_kb = file_value("/proc/meminfo", "VmallocUsed:") + rounds / 2 * PAGE / 1024;

	for (int i = 0; i < rounds; i++)
		ASSERT_LE(pages, fail_each_allocation(_metadata, aux, pages * PAGE));

	/* One array left behind in a round would show, or the pages of one area. */
	EXPECT_GE(vmalloc_kb, settled_vmalloc_kb(vmalloc_kb));
	if (have_kasan())
		TH_LOG("free pages are not counted under KASAN");
	else
		EXPECT_GT(rounds * pages / 2, free_before - free_pages());

	ASSERT_EQ(0, aux_map(aux, probe, PROT_RW));
	EXPECT_EQ(pinned, file_value("/proc/self/status", "VmPin:"));
}

TEST_HARNESS_MAIN
