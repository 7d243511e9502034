// SPDX-License-Identifier: GPL-2.0
#include <dwarf.h>
#include <errno.h>
#include <linux/kernel.h>
#include <linux/zalloc.h>

#include "../dwarf-aux.h"
#include "hash.h"
#include "types.h"

struct flow_definition {
	Dwarf_Die die;
	int line;
	bool has_namesakes;
	/* The name does not show the arguments of a template that it is nested in. */
	bool nested;
};

void flow_types__init(struct flow_types *types, int word_size)
{
	hashmap__init(&types->by_die, flow_hash_pointer, flow_equal_pointer, NULL);
	hashmap__init(&types->definitions, flow_hash_string, flow_equal_string, NULL);
	types->word_size = word_size;
}

void flow_types__exit(struct flow_types *types)
{
	flow_array__for_each(&types->all, type) {
		free((*type)->members.at);
		free(*type);
	}
	free(types->all.at);
	hashmap__clear(&types->by_die);
	flow_hash__free_values(&types->definitions);
}

int flow_types__define(struct flow_types *types, Dwarf_Die *die, bool nested)
{
	const char *name = dwarf_hasattr(die, DW_AT_byte_size) ? dwarf_diename(die) : NULL;
	struct flow_definition *def;
	int line = 0;

	if (!name)
		return 0;

	dwarf_decl_line(die, &line);
	if (hashmap__find(&types->definitions, name, &def)) {
		def->has_namesakes |= def->line != line;
		def->nested |= nested;
		return 0;
	}

	def = zalloc(sizeof(*def));
	if (!def || hashmap__add(&types->definitions, name, def)) {
		free(def);
		return -ENOMEM;
	}
	def->die = *die;
	def->line = line;
	def->nested = nested;
	return 0;
}

bool flow_type__has_namesakes(const struct flow_type *type)
{
	struct flow_definition *def;

	return hashmap__find(&type->owner->definitions, type->name, &def) &&
	       (def->has_namesakes || (!def->nested && def->die.addr != type->real.addr));
}

static bool same_name(const char *a, const char *b)
{
	return a == b || (a && b && !strcmp(a, b));
}

static const char *first_member_name(Dwarf_Die *type)
{
	Dwarf_Die die;

	flow_die__for_each_child(type, &die) {
		if (die_is_data_member(&die))
			return dwarf_diename(&die);
	}
	return NULL;
}

/* Let one definition stand for the declarations and the copies in all units. */
static void use_definition(struct flow_types *types, Dwarf_Die *die)
{
	struct flow_definition *def;
	Dwarf_Attribute attr;
	const char *name;
	int tag = dwarf_tag(die), size;

	if (tag != DW_TAG_structure_type && tag != DW_TAG_class_type && tag != DW_TAG_union_type)
		return;

	dwarf_formref_die(dwarf_attr(die, DW_AT_signature, &attr), die);
	name = dwarf_diename(die);
	if (!name || !hashmap__find(&types->definitions, name, &def) || def->has_namesakes ||
	    def->nested)
		return;

	/* Two files may each define a type of this name, on the same line. */
	size = dwarf_bytesize(die);
	if (size < 0 || (size == dwarf_bytesize(&def->die) &&
			 same_name(first_member_name(die), first_member_name(&def->die))))
		*die = def->die;
}

static void describe(struct flow_type *type)
{
	Dwarf_Word size;

	type->name = dwarf_diename(&type->real);
	switch (dwarf_tag(&type->real)) {
	case DW_TAG_pointer_type:
	case DW_TAG_reference_type:
	case DW_TAG_rvalue_reference_type:
		type->kind = FLOW_TYPE_POINTER;
		type->size = type->owner->word_size;
		return;
	case DW_TAG_subroutine_type:
		type->kind = FLOW_TYPE_FUNCTION;
		return;
	case DW_TAG_array_type:
		type->kind = FLOW_TYPE_ARRAY;
		break;
	case DW_TAG_structure_type:
	case DW_TAG_class_type:
		type->kind = FLOW_TYPE_STRUCT;
		break;
	case DW_TAG_union_type:
		type->kind = FLOW_TYPE_UNION;
		break;
	default:
		type->kind = FLOW_TYPE_SCALAR;
	}

	if (!dwarf_aggregate_size(&type->real, &size))
		type->size = size;
	else if (type->kind != FLOW_TYPE_ARRAY)
		type->kind = FLOW_TYPE_OPAQUE;
}

static struct flow_type *create(struct flow_types *types, Dwarf_Die named)
{
	struct flow_type *type;
	Dwarf_Die real;

	if (dwarf_peel_type(&named, &real))
		return NULL;
	use_definition(types, &real);

	type = zalloc(sizeof(*type));
	if (!type || !flow_array__push(&types->all, type)) {
		free(type);
		return NULL;
	}
	type->owner = types;
	type->die = named;
	type->real = real;
	describe(type);
	return type;
}

static struct flow_type *intern(struct flow_types *types, Dwarf_Die named)
{
	struct flow_type *type;
	Dwarf_Die definition = named;

	if (hashmap__find(&types->by_die, named.addr, &type))
		return type;

	use_definition(types, &definition);
	if (definition.addr == named.addr ||
	    !hashmap__find(&types->by_die, definition.addr, &type)) {
		type = create(types, definition);
		hashmap__add(&types->by_die, definition.addr, type);
	}
	if (definition.addr != named.addr)
		hashmap__add(&types->by_die, named.addr, type);
	return type;
}

struct flow_type *flow_types__of(struct flow_types *types, Dwarf_Die *die)
{
	Dwarf_Die named;

	return __die_get_real_type(die, &named) ? intern(types, named) : NULL;
}

struct flow_type *flow_types__named(struct flow_types *types, const char *name)
{
	struct flow_definition *def;

	return hashmap__find(&types->definitions, name, &def) ? intern(types, def->die) : NULL;
}

static bool read_member(struct flow_type *type, Dwarf_Die *die, struct flow_member *member)
{
	Dwarf_Word offset = 0, bits;
	Dwarf_Attribute attr;

	if (!die_is_data_member(die))
		return false;

	member->type = flow_types__of(type->owner, die);
	if (!member->type)
		return false;

	member->name = dwarf_diename(die);
	member->size = member->type->size;
	member->bitfield = dwarf_hasattr(die, DW_AT_bit_size);
	if (!dwarf_formudata(dwarf_attr(die, DW_AT_data_bit_offset, &attr), &bits)) {
		offset = bits / 8;
		member->size = DIV_ROUND_UP(bits % 8 + dwarf_bitsize(die), 8);
	} else {
		die_get_data_member_location(die, &offset);
	}
	member->offset = offset;
	return true;
}

/* An array of no or one element that ends a struct goes on beyond it. */
static bool is_open_ended(struct flow_type *type)
{
	if (type->kind == FLOW_TYPE_ARRAY)
		return !type->size || (flow_type__target(type) && type->size == type->target->size);

	if (flow_type__is_compound(type)) {
		flow_type__for_each_member(type, member) {
			if (member->open_ended)
				return true;
		}
	}
	return false;
}

struct flow_type *flow_type__expand(struct flow_type *type)
{
	Dwarf_Die die;

	if (type->expanded)
		return type;

	type->expanded = true;
	if (!flow_type__is_compound(type)) {
		type->target = flow_types__of(type->owner, &type->real);
	} else {
		flow_die__for_each_child(&type->real, &die) {
			struct flow_member member = {};

			if (read_member(type, &die, &member) &&
			    !flow_array__push(&type->members, member))
				break;
		}
	}

	for (size_t i = 0; i < type->members.nr; i++) {
		if (type->kind == FLOW_TYPE_UNION || i + 1 == type->members.nr)
			type->members.at[i].open_ended = is_open_ended(type->members.at[i].type);
	}
	return type;
}

static bool same_members(struct flow_type *a, struct flow_type *b)
{
	if (flow_type__expand(a)->members.nr != flow_type__expand(b)->members.nr)
		return false;

	for (size_t i = 0; i < a->members.nr; i++) {
		if (!same_name(a->members.at[i].name, b->members.at[i].name))
			return false;
	}
	return true;
}

bool flow_type__equal(struct flow_type *a, struct flow_type *b)
{
	for (int depth = 0; a && b && depth < FLOW_MAX_DEPTH; depth++) {
		if (a->real.addr == b->real.addr)
			return true;
		if (a->kind != b->kind || a->size != b->size || !same_name(a->name, b->name))
			return false;
		if (flow_type__is_compound(a))
			return same_members(a, b);
		if (a->name)
			return true;

		a = flow_type__target(a);
		b = flow_type__target(b);
	}
	return !a && !b;
}
