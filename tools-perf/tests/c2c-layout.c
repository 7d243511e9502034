// SPDX-License-Identifier: GPL-2.0
/* The layout of lines in perf itself. This file is always built with -g. */
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>
#include <linux/compiler.h>
#include <linux/kernel.h>

#include "annotate-data.h"
#include "c2c/layout.h"
#include "data-access.h"
#include "debug.h"
#include "dso.h"
#include "dso-image.h"
#include "env.h"
#include "machine.h"
#include "map.h"
#include "map_symbol.h"
#include "maps.h"
#include "strbuf.h"
#include "symbol.h"
#include "tests.h"
#include "thread.h"

#define LINE		64
#define MAX_PROBES	4

struct pair {
	u32 rx;
	u32 tx;
};

struct ring {
	u64 head;
	u64 tail;
	u64 slot[4];
};

static struct {
	struct pair	pair;
	atomic_uint	users;
	unsigned int	up:1, busy:9;
	u16		grid[2][4];
	union {
		u64		whole;
		struct pair	halves;
	};
	union {
		u64		number;
		double		real;
	};
	char		pad[16];
} nested __used __aligned(LINE);

static struct {
	pthread_mutex_t	mutex;
} guarded __used __aligned(LINE);

/* Large enough to end in the part of .bss that has no file behind it. */
static struct ring rings[4096] __used __aligned(LINE);

static noinline __used void set_tail(struct ring *ring)
{
	ring->tail = 1;
}

static noinline __used void set_slot(struct ring *ring, long i)
{
	ring->slot[i] = 1;
}

static noinline __used void set_rx(struct pair *pair)
{
	pair->rx = 1;
}

struct qspinlock {
	u32 word;
	u32 owner;
};

/* As glibc's own code sees a mutex. */
static union {
	struct qspinlock lock;
	char		bytes[8];
} *unnamed __used;

static noinline __used void set_owner(typeof(unnamed) mutex)
{
	mutex->lock.owner = 1;
}

struct fixture {
	struct perf_env		env;
	struct machine		*machine;
	struct thread		*thread;
	struct map		*text;
	struct dso_images	*images;
	struct c2c_layout_cache	*cache;
	struct c2c_probe	probes[MAX_PROBES];
	size_t			nr_probes;
};

static void touch(struct fixture *f, u64 ip, u32 offset, u64 samples)
{
	f->probes[f->nr_probes++] = (struct c2c_probe) {
		.thread = f->thread, .map = f->text, .ip = ip, .offset = offset, .samples = samples,
	};
}

/* Uses up the probes. @expected lists "offset:path", with a mark on locks. */
static bool line_is(struct fixture *f, const void *addr, const char *expected)
{
	struct c2c_layout_query query = {
		.thread = f->thread,
		.addr = (unsigned long)addr,
		.size = LINE,
		.probes = f->probes,
		.nr_probes = f->nr_probes,
	};
	struct strbuf found = STRBUF_INIT;
	struct c2c_layout layout;
	bool ok;

	f->nr_probes = 0;
	if (c2c_layout__init(&layout, f->cache, &query))
		return false;

	for (size_t i = 0; i < layout.nr_members; i++) {
		const struct c2c_member *m = &layout.members[i];

		strbuf_addf(&found, "%d:%s%s\n", (int)m->offset, m->path, m->lock ? "(lock)" : "");
	}

	/* The linker decides what follows a small variable. */
	ok = !strncmp(found.buf, expected, addr == &guarded ? strlen(expected) : found.len + 1);
	if (!ok)
		pr_debug("found:\n%sexpected:\n%s", found.buf, expected);
	strbuf_release(&found);
	c2c_layout__exit(&layout);
	return ok;
}

static int check_variables(struct fixture *f)
{
	static struct pair local[8] __used __aligned(LINE);
	u64 ip = (unsigned long)set_rx;

	touch(f, ip, 26, 1);
	touch(f, ip, 36, 1);
	touch(f, ip, 40, 1);
	TEST_ASSERT_VAL("members", line_is(f, &nested,
		"0:nested.pair.rx\n4:nested.pair.tx\n8:nested.users\n12:nested.up|busy\n"
		"14:nested.grid[0]\n22:nested.grid[1][0..1]\n26:nested.grid[1][2]\n"
		"28:nested.grid[1][3]\n32:nested.halves.rx\n36:nested.halves.tx\n"
		"40:nested.number|real\n48:nested.pad\n"));

	touch(f, ip, 0, 1);
	TEST_ASSERT_VAL("a lock", line_is(f, &guarded, "0:guarded.mutex(lock)\n"));

	touch(f, ip, 32, 1);
	TEST_ASSERT_VAL("an array in .bss", line_is(f, (char *)&rings[4092] + LINE,
		"0:rings[4093].slot\n32:rings[4094].head\n40:rings[4094].tail\n"
		"48:rings[4094].slot\n"));

	touch(f, ip, 0, 1);
	TEST_ASSERT_VAL("a function's variable", line_is(f, local,
		"0:local[0].rx\n4:local[0].tx\n8:local[1].rx\n12:local[1].tx\n"
		"16:local[2].rx\n20:local[2].tx\n24:local[3].rx\n28:local[3].tx\n"
		"32:local[4].rx\n36:local[4].tx\n40:local[5].rx\n44:local[5].tx\n"
		"48:local[6].rx\n52:local[6].tx\n56:local[7].rx\n60:local[7].tx\n"));
	return TEST_OK;
}

/* The store of @size bytes to a member, in the function at @start */
static u64 store_in(struct fixture *f, unsigned long start, int size)
{
	struct map_symbol ms = { .map = f->text };
	struct data_access access;

	for (u64 ip = start; ip < start + 512; ip++) {
		if (!map_symbol__data_access(&ms, map__map_ip(f->text, ip), &access) &&
		    access.store && access.size == size && access.type &&
		    access.type->self.size > size)
			return ip;
	}
	return 0;
}

static int check_heap(struct fixture *f)
{
	u64 tail = store_in(f, (unsigned long)set_tail, 8);
	u64 slot = store_in(f, (unsigned long)set_slot, 8);
	u64 rx = store_in(f, (unsigned long)set_rx, 4);
	u64 owner = store_in(f, (unsigned long)set_owner, 4);
	const void *heap = (void *)LINE;

	if (!tail || !slot || !rx || !owner)
		return TEST_SKIP;

	touch(f, rx, 0, 1);
	touch(f, rx, 32, 1);
	TEST_ASSERT_VAL("two objects", line_is(f, heap,
		"0:struct pair.rx\n4:struct pair.tx\n32:struct pair.rx\n36:struct pair.tx\n"));

	touch(f, owner, 12, 1);
	TEST_ASSERT_VAL("a lock in a union", line_is(f, heap, "8:struct qspinlock(lock)\n"));

	touch(f, slot, 40, 1);
	TEST_ASSERT_VAL("an element alone", line_is(f, heap, "40:struct ring.slot[]\n"));

	touch(f, slot, 40, 100);
	touch(f, tail, 8, 1);
	TEST_ASSERT_VAL("an element in its object", line_is(f, heap,
		"0:struct ring.head\n8:struct ring.tail\n16:struct ring.slot[0..2]\n"
		"40:struct ring.slot[3]\n"));

	touch(f, tail, 8, 10);
	touch(f, rx, 0, 10);
	TEST_ASSERT_VAL("a dispute", line_is(f, heap, ""));

	touch(f, tail, 8, 1);
	touch(f, rx, 0, 100);
	TEST_ASSERT_VAL("a clear majority", line_is(f, heap,
		"0:struct pair.rx\n4:struct pair.tx\n"));
	return TEST_OK;
}

static int check_other_build(struct fixture *f)
{
	struct build_id other = { .data = { 1 }, .size = 20 };

	dso_images__delete(f->images);
	c2c_layout_cache__delete(f->cache);
	f->images = dso_images__new();
	f->cache = c2c_layout_cache__new(f->images);
	TEST_ASSERT_VAL("no memory", f->images && f->cache);

	dso__set_build_id(map__dso(f->text), &other);
	touch(f, (unsigned long)set_rx, 0, 1);
	TEST_ASSERT_VAL("nothing is named", line_is(f, &nested, ""));
	return TEST_OK;
}

static int run(int (*check)(struct fixture *f))
{
	struct fixture f = {};
	int ret = TEST_FAIL;

	perf_env__init(&f.env);
	f.machine = machine__new_live(&f.env, /*kernel_maps=*/false, getpid());
	f.thread = f.machine ? machine__find_thread(f.machine, getpid(), getpid()) : NULL;
	f.text = f.thread ? maps__find(thread__maps(f.thread), (unsigned long)run) : NULL;
	f.images = dso_images__new();
	f.cache = c2c_layout_cache__new(f.images);

	if (f.text && f.images && f.cache) {
		map__load(f.text);
		ret = data_access__problem(map__dso(f.text)) >= DATA_ACCESS_NO_DEBUG ?
		      TEST_SKIP : check(&f);
	}

	data_access__exit();
	c2c_layout_cache__delete(f.cache);
	dso_images__delete(f.images);
	map__put(f.text);
	thread__put(f.thread);
	machine__delete(f.machine);
	perf_env__exit(&f.env);
	return ret;
}

static int test__variables(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return run(check_variables);
}

static int test__heap(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return run(check_heap);
}

static int test__other_build(struct test_suite *test __maybe_unused, int subtest __maybe_unused)
{
	return run(check_other_build);
}

static struct test_case tests__c2c_layout[] = {
	TEST_CASE_REASON("Variables", variables, "no DWARF for perf"),
	TEST_CASE_REASON("Objects on the heap", heap, "types cannot be followed in perf"),
	TEST_CASE_REASON("Another build of the program", other_build, "no DWARF for perf"),
	{ .name = NULL, }
};

struct test_suite suite__c2c_layout = {
	.desc = "Layout of a cache line",
	.test_cases = tests__c2c_layout,
};
