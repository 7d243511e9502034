// SPDX-License-Identifier: GPL-2.0
/*
 * How large an AUX area may be, and the bookkeeping that grows with it.
 */

#include <linux/cpuset.h>
#include <linux/memcontrol.h>
#include <linux/mm.h>
#include <linux/perf_event.h>
#include <linux/swap.h>
#include <linux/vmalloc.h>

#include "internal.h"

/* For allocations that should try hard, but never wake the OOM killer. */
#define AUX_GFP_MAYFAIL		(GFP_KERNEL | __GFP_RETRY_MAYFAIL | __GFP_NOWARN)

/*
 * Each page also has an entry in rb->aux_pages and in the user's page tables,
 * and up to two in the driver's tables.
 */
#define AUX_PAGE_OVERHEAD	(4 * sizeof(u64))

/* The largest AUX area that @pmu is offered, in pages. */
unsigned long perf_aux_max_pages(const struct pmu *pmu)
{
	/* Page counts are ints, byte counts are longs. */
	unsigned long max = rounddown_pow_of_two(min(ULONG_MAX >> PAGE_SHIFT, INT_MAX));

	if (pmu->capabilities & PERF_PMU_CAP_AUX_ANY_SIZE)
		return max;

	/* Other drivers may count on an array of pointers fitting kmalloc(). */
	return min(max, (PAGE_SIZE << MAX_PAGE_ORDER) / sizeof(void *));
}

/* An array with a pointer for each page, made of single pages. vfree() it. */
void *perf_aux_alloc_array(unsigned long nr_pages, int node)
{
	return __vmalloc_node(nr_pages * sizeof(void *), 1, AUX_GFP_MAYFAIL | __GFP_ZERO,
			      node, __builtin_return_address(0));
}

/*
 * Estimate how many pages the caller can pin before somebody is killed for
 * them. si_mem_available() will not do: it counts high and movable memory,
 * which GFP_KERNEL cannot use, and nodes outside the caller's cpuset. The
 * allocator would turn to those only after draining the cpuset's own, which
 * leaves nothing for its tasks' next page fault.
 */
static unsigned long aux_pages_available(void)
{
	struct zonelist *zonelist = node_zonelist(numa_node_id(), GFP_KERNEL);
	const enum zone_type highest = gfp_zone(GFP_KERNEL);
	nodemask_t *nodes = &cpuset_current_mems_allowed;
	long total = 0, anon = 0;
	struct zoneref *ref;
	struct zone *zone;
	int node;

	for_each_zone_zonelist_nodemask(zone, ref, zonelist, highest, nodes) {
		long pages = zone_page_state(zone, NR_FREE_PAGES) +
			     zone_page_state(zone, NR_ZONE_ACTIVE_FILE) +
			     zone_page_state(zone, NR_ZONE_INACTIVE_FILE);

		pages -= zone_page_state(zone, NR_FREE_CMA_PAGES);
		/* Twice, since taking this much memory may boost the watermarks. */
		pages -= 2 * high_wmark_pages(zone) + zone->lowmem_reserve[highest];
		total += max(pages, 0L);

		anon += zone_page_state(zone, NR_ZONE_ACTIVE_ANON) +
			zone_page_state(zone, NR_ZONE_INACTIVE_ANON);
	}

	/* Objects that are in use keep part of the reclaimable slab. */
	for_each_node_mask(node, *nodes)
		total += node_page_state_pages(NODE_DATA(node), NR_SLAB_RECLAIMABLE_B) / 2;

	return total + clamp(get_nr_swap_pages(), 0L, anon);
}

/* Is there memory for @nr_pages more pages of an AUX area? */
bool perf_aux_pages_fit(unsigned long nr_pages)
{
	if (nr_pages <= PERF_AUX_BATCH_PAGES)
		return true;

	nr_pages += nr_pages / (PAGE_SIZE / AUX_PAGE_OVERHEAD);

	/* Leave a batch over: in a small zone, a boost is larger than the watermarks. */
	return nr_pages + PERF_AUX_BATCH_PAGES <= aux_pages_available();
}

#ifdef CONFIG_MEMCG
/*
 * One charge for all of it either fits or takes nothing. Page by page, a
 * refusal would first fill the cgroup, and its next page fault would kill.
 */
static bool aux_memcg_has_room(size_t size)
{
	struct obj_cgroup *objcg;
	bool fits;

	if (!memcg_kmem_online())
		return true;

	objcg = get_obj_cgroup_from_current();
	if (!objcg || obj_cgroup_is_root(objcg))
		return true;

	fits = !obj_cgroup_charge(objcg, AUX_GFP_MAYFAIL, size);

	/* A refund is counted in an unsigned int. */
	for (size_t done = 0; fits && done < size; done += SZ_1G)
		obj_cgroup_uncharge(objcg, min(size - done, SZ_1G));

	obj_cgroup_put(objcg);
	return fits;
}
#else
static bool aux_memcg_has_room(size_t size)
{
	return true;
}
#endif

/*
 * The pages of an area are not charged to the caller's memory cgroup, but the
 * page tables that map them are, and their allocation cannot be told to fail
 * rather than kill. So make room for them with a charge that can.
 */
bool perf_aux_page_tables_fit(unsigned long nr_pages)
{
	/* A quarter more, for the upper levels and the charges' batching. */
	unsigned long tables = PFN_UP((nr_pages + nr_pages / 4) * sizeof(u64));

	if (nr_pages <= PERF_AUX_BATCH_PAGES)
		return true;

	return perf_aux_pages_fit(tables) && aux_memcg_has_room(tables << PAGE_SHIFT);
}

/**
 * perf_aux_vmap - map an AUX area contiguously in the kernel's address space
 * @pages: the area's pages, as passed to pmu::setup_aux()
 * @nr_pages: their number
 *
 * Return: the address, for vunmap() in pmu::free_aux(), or NULL.
 */
void *perf_aux_vmap(void **pages, int nr_pages)
{
	struct page **list = perf_aux_alloc_array(nr_pages, NUMA_NO_NODE);
	void *base;

	if (!list)
		return NULL;

	for (int i = 0; i < nr_pages; i++) {
		list[i] = virt_to_page(pages[i]);
		cond_resched();
	}

	base = vmap(list, nr_pages, VM_MAP, PAGE_KERNEL);
	vfree(list);

	return base;
}
EXPORT_SYMBOL_GPL(perf_aux_vmap);
