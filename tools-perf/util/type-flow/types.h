/* SPDX-License-Identifier: GPL-2.0 */
/* Types, read from DWARF once and when needed, and what lies where in them. */
#ifndef __PERF_TYPE_FLOW_TYPES_H
#define __PERF_TYPE_FLOW_TYPES_H

#include <elfutils/libdw.h>

#include "../hashmap.h"
#include "array.h"

/* Bounds the walks through damaged DWARF, in which a type can contain itself. */
#define FLOW_MAX_DEPTH	32

#define flow_die__for_each_child(parent, child)					\
	for (int end_ = dwarf_child(parent, child); !end_; end_ = dwarf_siblingof(child, child))

struct flow_types {
	flow_array(struct flow_type *) all;
	struct hashmap by_die;
	struct hashmap definitions;	/* name of a struct, union or class -> flow_definition */
	u8 word_size;
};

enum flow_type_kind {
	FLOW_TYPE_OPAQUE,	/* declared, and never defined */
	FLOW_TYPE_SCALAR,
	FLOW_TYPE_POINTER,	/* or reference */
	FLOW_TYPE_ARRAY,
	FLOW_TYPE_STRUCT,	/* or class */
	FLOW_TYPE_UNION,
	FLOW_TYPE_FUNCTION,
};

struct flow_member {
	struct flow_type *type;
	const char *name;
	u64 offset;
	u64 size;	/* 0 for a flexible array */
	bool bitfield;
	bool open_ended;	/* it is, or ends in, a flexible array */
};

/**
 * struct flow_type - A type.  NULL stands for void.
 * @owner: the set that it belongs to
 * @die: the type as the source spells it: without qualifiers, but maybe a typedef
 * @real: the definition behind @die
 * @name: name of @real, if it has one
 * @size: in bytes, 0 for an array of unknown length
 * @target: use flow_type__target()
 * @members: use flow_type__for_each_member()
 * @priv: for the user of the results
 * @kind: what @real is
 * @expanded: @target and @members have been read
 */
struct flow_type {
	struct flow_types *owner;
	Dwarf_Die die;
	Dwarf_Die real;
	const char *name;
	u64 size;
	struct flow_type *target;

	flow_array(struct flow_member) members;
	void *priv;
	enum flow_type_kind kind;
	bool expanded;
};

void flow_types__init(struct flow_types *types, int word_size);
void flow_types__exit(struct flow_types *types);

/* Offer a definition to the other compilation units.  @nested: it is inside a class. */
int flow_types__define(struct flow_types *types, Dwarf_Die *die, bool nested);

/* Were different types of this name offered? */
bool flow_type__has_namesakes(const struct flow_type *type);

/* The type of a variable or member, or the one that a function returns */
struct flow_type *flow_types__of(struct flow_types *types, Dwarf_Die *die);

/* A struct, union or class that flow_types__define() has seen */
struct flow_type *flow_types__named(struct flow_types *types, const char *name);

struct flow_type *flow_type__expand(struct flow_type *type);

/* What a pointer points to, an array is made of, or a function returns */
static inline struct flow_type *flow_type__target(struct flow_type *type)
{
	return flow_type__expand(type)->target;
}

/* NULL unless @type is a pointer to something other than void */
static inline struct flow_type *flow_type__pointee(struct flow_type *type)
{
	return type && type->kind == FLOW_TYPE_POINTER ? flow_type__target(type) : NULL;
}

static inline bool flow_type__is_compound(const struct flow_type *type)
{
	return type->kind == FLOW_TYPE_STRUCT || type->kind == FLOW_TYPE_UNION;
}

#define flow_type__for_each_member(type, member)				\
	flow_array__for_each(&flow_type__expand(type)->members, member)

/* Each compilation unit has its own copy of a type. */
bool flow_type__equal(struct flow_type *a, struct flow_type *b);

enum flow_fit {
	FLOW_FIT_NONE,
	FLOW_FIT_LOOSE,		/* part of a member, or several members at once */
	FLOW_FIT_EXACT,
};

/*
 * Can an access of @size bytes (0 if unknown) at *@offset, plus any multiple of
 * @stride, be one to @type?  An offset in a flexible array is moved to its
 * first element.
 */
enum flow_fit flow_type__fit(struct flow_type *type, s64 *offset, u64 stride, int size);

/* Does an object of type @inner start at @offset in @outer? */
bool flow_type__contains(struct flow_type *outer, s64 offset, struct flow_type *inner);

/* The member or element that holds *@offset, which becomes relative to it.  Stops at unions. */
struct flow_type *flow_type__descend(struct flow_type *type, s64 *offset);

/* The scalars and pointers of @size bytes that start at @offset: several, in a union. */
#define FLOW_MAX_LEAVES	16

struct flow_leaves {
	struct flow_member at[FLOW_MAX_LEAVES];
	int nr;
};

void flow_type__leaves(struct flow_type *type, s64 offset, int size, struct flow_leaves *leaves);

#endif /* __PERF_TYPE_FLOW_TYPES_H */
