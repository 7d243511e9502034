/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_C2C_LAYOUT_H
#define __PERF_C2C_LAYOUT_H

#include <stdbool.h>
#include <stddef.h>
#include <linux/types.h>

struct dso_images;
struct map;
struct symbol;
struct thread;

/* An instruction that was seen to access the line at @offset. */
struct c2c_probe {
	struct thread	*thread;
	struct map	*map;		/* of the code; may be NULL */
	struct symbol	*sym;		/* may be NULL */
	u64		ip;		/* as in the sample */
	u32		offset;
	u64		samples;
};

struct c2c_layout_query {
	struct thread		*thread;	/* one in which @addr is the line's address */
	struct map		*map;		/* of the data; may be NULL */
	u64			addr;
	u32			size;
	const struct c2c_probe	*probes;
	size_t			nr_probes;
};

/**
 * struct c2c_object - A variable, an element of one, or an object on the heap
 * @offset: From the start of the line; negative if it begins before.
 * @size: In bytes.
 * @name: The variable, without a subscript. NULL on the heap.
 * @type: Such as "struct stats". NULL if there is only an ELF symbol.
 * @index: Which element of the array @name it is, or -1.
 * @heap: It was found by the type that the code gives it, not by its address.
 *        So it may also be in shared memory or on a stack.
 * @packed: On the heap, and either known to be an array element or directly
 *          beside another of its type: they may well be one allocation.
 */
struct c2c_object {
	s64	offset;
	u64	size;
	char	*name;
	char	*type;
	s64	index;
	bool	heap;
	bool	packed;
};

/**
 * struct c2c_member - A part of an object that is not divided further
 * @offset: From the start of the line; negative if it begins before.
 * @size: In bytes.
 * @object: An index into the layout's objects.
 * @name: Such as "rx" or "slot[2]".
 * @path: Such as "stats[3].rx", or "struct stats.rx" on the heap.
 * @type: NULL if there is only an ELF symbol.
 * @array: The path of the outermost array that holds this member and has
 *         several elements in the line, or NULL.
 * @index: The element of @array that holds it.
 * @element_size: The size of that element.
 * @lock: A mutex, spinlock or the like.
 *
 * Adjacent bit fields are one member, "a|b", and so are the alternatives of a
 * union unless the accesses fit just one. So are array elements that nobody
 * touched, "slot[2..7]".
 */
struct c2c_member {
	s64	offset;
	u64	size;
	size_t	object;
	char	*name;
	char	*path;
	char	*type;
	char	*array;
	u64	index;
	u64	element_size;
	bool	lock;
};

/* Both arrays are in offset order, with no overlap. Strings are as the binary has them. */
struct c2c_layout {
	struct c2c_object	*objects;
	size_t			nr_objects;
	struct c2c_member	*members;
	size_t			nr_members;
};

/* What has been read from the binaries so far. */
struct c2c_layout_cache;

/* @images must outlive the cache. Layouts need neither. */
struct c2c_layout_cache *c2c_layout_cache__new(struct dso_images *images);
void c2c_layout_cache__delete(struct c2c_layout_cache *cache);

/* Returns 0, with an empty layout if nothing is known, or -ENOMEM. */
int c2c_layout__init(struct c2c_layout *layout, struct c2c_layout_cache *cache,
		     const struct c2c_layout_query *query);
void c2c_layout__exit(struct c2c_layout *layout);

/* NULL in padding, and where nothing is known. */
const struct c2c_member *c2c_layout__member_at(const struct c2c_layout *layout, u32 offset);

#endif /* __PERF_C2C_LAYOUT_H */
