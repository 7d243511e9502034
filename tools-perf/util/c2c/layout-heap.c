// SPDX-License-Identifier: GPL-2.0
/*
 * Place objects that no symbol describes. An instruction that accesses offset
 * 8 of a type, seen at offset 24 of the line, claims that such an object begins
 * at 16. Claims that agree are added up, and those that are disputed are
 * dropped: a wrong name is worse than none.
 */
#include <string.h>
#include <linux/kernel.h>

#include "../data-access.h"
#include "../dso-image.h"
#include "../map.h"
#include "../map_symbol.h"
#include "../maps.h"
#include "../mem-insn.h"
#include "../strbuf.h"
#include "../thread.h"
#include "layout-builder.h"
#include "layout-types.h"

/* A claim stands if it has this many times the samples of all that dispute it. */
#define CLEAR_MAJORITY 4

struct claim {
	struct c2c_type	type;
	char		*path;
	const char	*variable;	/* if the code says which one it is */
	s64		offset;
	u64		samples;
	bool		element;	/* of an array inside a larger object */
	bool		stands;
};

struct claims {
	flow_array(struct claim) all;
};

/* With no tracking of types, DWARF may still say which pointer the base register holds. */
static bool type_by_register(struct c2c_builder *builder, const struct c2c_probe *probe,
			     struct c2c_type *best, u64 *best_offset)
{
	struct machine *machine = probe->thread ? maps__machine(thread__maps(probe->thread)) : NULL;
	Dwarf_Die variable, die, *unit, *scopes = NULL;
	struct mem_insn insn;
	u64 pc;
	int nr;

	if (!mem_insn__read(&insn, builder->cache->images, machine, probe->map, probe->ip) ||
	    insn.address.base < 0 || insn.address.base >= FLOW_NR_GPRS)
		return false;

	unit = c2c_layout_cache__unit(builder->cache, probe->map, probe->ip, &pc);
	if (!unit)
		return false;

	best->size = 0;
	nr = die_get_scopes(unit, pc, &scopes);
	for (int i = 0; i < nr; i++) {
		int offset = insn.address.disp;
		struct c2c_type type, held;

		if (!die_find_variable_by_reg(&scopes[i], pc, insn.address.base, &die, &offset,
					      /*is_fbreg=*/false, &variable) ||
		    !c2c_type__of(&held, &variable) ||
		    dwarf_tag(&held.real) != DW_TAG_pointer_type ||
		    !c2c_type__init(&type, &die) || type.real.addr == held.real.addr ||
		    type.size <= best->size)
			continue;

		*best = type;
		*best_offset = offset;
	}
	free(scopes);
	return best->size;
}

static bool accessed_type(struct c2c_builder *builder, const struct c2c_probe *probe,
			  struct claim *claim, u64 *offset)
{
	struct map_symbol ms = { .map = probe->map, .sym = probe->sym };
	struct data_access access;
	int err;

	if (!dso_images__find(builder->cache->images, probe->map))
		return false;

	map__load(probe->map);
	err = map_symbol__data_access(&ms, map__map_ip(probe->map, probe->ip), &access);
	if (err == -ENOTSUP)
		return type_by_register(builder, probe, &claim->type, offset);

	*offset = access.offset;
	/* A recording does not say where the data of a module or of a thread is. */
	claim->variable = access.var_name;
	return !err && access.type_die && c2c_type__init(&claim->type, access.type_die);
}

/* The code of glibc knows a lock as a union without its typedef, around a struct with a name. */
static void unwrap_lock(struct c2c_type *type)
{
	struct c2c_field first = {};

	if (type->kind == C2C_TYPE_UNION && !dwarf_diename(&type->declared) &&
	    c2c_type__next_field(type, &first) && first.type.kind == C2C_TYPE_LOCK &&
	    first.size == type->size)
		*type = first.type;
}

static bool field_at(const struct c2c_type *type, u64 offset, struct c2c_field *field)
{
	*field = (struct c2c_field) {};
	while (c2c_type__next_field(type, field)) {
		if (offset - field->offset < field->size)
			return true;
	}
	return false;
}

/*
 * The code does not tell which element of an array it accesses, and so not
 * where the object around it begins. Claim only the innermost element.
 */
static int narrow_to_element(struct claim *claim, u64 *offset, struct strbuf *path)
{
	struct c2c_type type = claim->type, element;
	size_t path_len = path->len;
	struct c2c_field field;
	u64 rest = *offset;
	int err = 0;

	for (int depth = 0; !err && depth < C2C_MAX_NESTING && !c2c_type__is_leaf(&type); depth++) {
		if (type.kind == C2C_TYPE_ARRAY) {
			if (!c2c_type__element(&type, &element))
				break;
			err = strbuf_addstr(path, "[]");
			path_len = path->len;
			*offset = rest %= element.size;
			claim->type = type = element;
			claim->element = true;
		} else {
			if (!field_at(&type, rest, &field))
				break;
			err = field.name ? strbuf_addf(path, ".%s", field.name) : 0;
			rest -= field.offset;
			type = field.type;
		}
	}
	return err ?: strbuf_setlen(path, path_len);
}

static bool overlap(s64 a, u64 a_size, s64 b, u64 b_size)
{
	return (u64)(a - b) < b_size || (u64)(b - a) < a_size;
}

static bool is_covered(struct c2c_builder *builder, s64 offset, u64 size)
{
	flow_array__for_each(&builder->objects, object) {
		if (overlap(offset, size, object->offset, object->size))
			return true;
	}
	return false;
}

static int add_claim(struct claims *claims, struct claim *claim, const char *path)
{
	flow_array__for_each(&claims->all, old) {
		if (old->offset == claim->offset && old->type.size == claim->type.size &&
		    !strcmp(old->path, path)) {
			old->samples += claim->samples;
			return 0;
		}
	}

	claim->path = strdup(path);
	if (claim->path && flow_array__push(&claims->all, *claim))
		return 0;
	free(claim->path);
	return -ENOMEM;
}

static int hear(struct c2c_builder *builder, struct claims *claims, const struct c2c_probe *probe)
{
	struct claim claim = { .samples = probe->samples ?: 1 };
	struct strbuf path = STRBUF_INIT;
	u64 offset = 0;
	char *name;
	int err;

	if (is_covered(builder, probe->offset, 1) ||
	    !accessed_type(builder, probe, &claim, &offset) || offset >= claim.type.size)
		return 0;

	/* Any object may be read as bytes. */
	if (claim.type.kind == C2C_TYPE_SCALAR && claim.type.size == 1)
		return 0;

	unwrap_lock(&claim.type);
	name = claim.variable ? strdup(claim.variable) :
				c2c_type__name(&claim.type, &builder->cache->scopes);
	err = name ? strbuf_addstr(&path, name) : -ENOMEM;
	err = err ?: narrow_to_element(&claim, &offset, &path);
	claim.offset = probe->offset - offset;
	if (!err && !is_covered(builder, claim.offset, claim.type.size))
		err = add_claim(claims, &claim, path.buf);

	free(name);
	strbuf_release(&path);
	return err;
}

/* Each unit has its own DIE for a type. */
static bool same_type(struct c2c_type a, struct c2c_type b)
{
	if (a.size != b.size)
		return false;
	if (c2c_type__is_leaf(&a) || c2c_type__is_leaf(&b))
		return c2c_type__is_leaf(&a) && c2c_type__is_leaf(&b);
	return !strcmp(die_name(&a.real), die_name(&b.real));
}

static bool has_part(const struct c2c_type *type, u64 offset, const struct c2c_type *part,
		     unsigned int *steps)
{
	struct c2c_field field = {};
	struct c2c_type element;

	if (offset >= type->size || part->size > type->size - offset || !--*steps)
		return false;
	if (!offset && same_type(*type, *part))
		return true;

	/* A library sees the insides of a lock. */
	if (c2c_type__is_leaf(type))
		return type->kind != C2C_TYPE_SCALAR;
	if (type->kind == C2C_TYPE_ARRAY)
		return c2c_type__element(type, &element) &&
		       has_part(&element, offset % element.size, part, steps);

	while (*steps && c2c_type__next_field(type, &field)) {
		if (offset - field.offset < field.size &&
		    has_part(&field.type, offset - field.offset, part, steps))
			return true;
	}
	return false;
}

static bool includes(const struct claim *outer, const struct claim *inner)
{
	unsigned int steps = 4 * C2C_MAX_NESTING;

	return has_part(&outer->type, inner->offset - outer->offset, &inner->type, &steps);
}

/* Of claims that include each other, the one that says more comes first. */
static int claim_cmp(const void *va, const void *vb)
{
	const struct claim *a = va, *b = vb;

	if (a->type.size != b->type.size)
		return a->type.size > b->type.size ? -1 : 1;
	if (!a->variable != !b->variable)
		return a->variable ? -1 : 1;
	if (a->element != b->element)
		return b->element - a->element;
	if (a->type.kind != b->type.kind)
		return (int)b->type.kind - (int)a->type.kind;
	if (a->samples != b->samples)
		return a->samples > b->samples ? -1 : 1;
	return (a->offset > b->offset) - (a->offset < b->offset) ?: strcmp(a->path, b->path);
}

/* Larger claims are judged first. If one falls, the parts of it are heard alone. */
static void judge(struct claims *claims, struct claim *claim)
{
	u64 support = 0, dispute = 0;

	flow_array__for_each(&claims->all, other) {
		if (!overlap(claim->offset, claim->type.size, other->offset, other->type.size))
			continue;
		if (other->stands)
			return;

		if (other == claim || includes(claim, other))
			support += other->samples;
		else if (!includes(other, claim))
			dispute += other->samples;
	}
	claim->stands = support >= dispute * CLEAR_MAJORITY;
}

static bool is_packed(struct claims *claims, const struct claim *claim)
{
	flow_array__for_each(&claims->all, other) {
		if (other->stands && !strcmp(other->path, claim->path) &&
		    (u64)llabs(other->offset - claim->offset) == claim->type.size)
			return true;
	}
	return claim->element;
}

void c2c_builder__add_heap(struct c2c_builder *builder)
{
	struct claims claims = {};

	for (size_t i = 0; i < builder->query->nr_probes; i++) {
		if (hear(builder, &claims, &builder->query->probes[i]))
			builder->out_of_memory = true;
	}
	if (claims.all.nr)
		qsort(claims.all.at, claims.all.nr, sizeof(*claims.all.at), claim_cmp);

	flow_array__for_each(&claims.all, claim)
		judge(&claims, claim);

	flow_array__for_each(&claims.all, claim) {
		if (claim->stands)
			c2c_builder__add_typed(builder, (struct c2c_object) {
				.offset	= claim->offset,
				.name	= claim->variable ? strdup(claim->variable) : NULL,
				.index	= -1,
				.heap	= !claim->variable,
				.packed	= !claim->variable && is_packed(&claims, claim),
			}, &claim->type, claim->path);
	}

	flow_array__for_each(&claims.all, claim)
		free(claim->path);
	free(claims.all.at);
}
