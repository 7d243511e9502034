// SPDX-License-Identifier: GPL-2.0
/* Divide an object into the members that lie in the line. */
#include <inttypes.h>
#include <string.h>
#include <linux/kernel.h>

#include "../strbuf.h"
#include "layout-builder.h"
#include "layout-types.h"

/* Unions of unions could otherwise take exponential time. */
#define MAX_STEPS 100000

struct walk {
	struct c2c_builder	*builder;
	struct strbuf		path;
	unsigned int		steps;
};

/* Where the walk stands. It is passed down by value, so nothing needs undoing. */
struct place {
	s64	offset;
	size_t	path_len;
	size_t	name_start;
	size_t	array_len;	/* 0 if no array has several elements in the line */
	u64	index;
	u64	element_size;
	int	depth;
};

static void visit(struct walk *walk, const struct c2c_type *type, struct place at);

static bool in_line(const struct walk *walk, s64 offset, u64 size)
{
	return offset < walk->builder->query->size && (offset >= 0 || size > -(u64)offset);
}

static struct place extend(struct walk *walk, struct place at, const char *first,
			   const char *second)
{
	if (walk->builder->out_of_memory || strbuf_setlen(&walk->path, at.path_len) ||
	    strbuf_addf(&walk->path, "%s%s", first, second))
		walk->builder->out_of_memory = true;
	else
		at.path_len = walk->path.len;
	return at;
}

static struct place enter_name(struct walk *walk, struct place at, const char *name)
{
	at.name_start = at.path_len + 1;
	return extend(walk, at, ".", name);
}

static struct place enter_field(struct walk *walk, struct place at, const struct c2c_field *field)
{
	at.offset += field->offset;
	return field->name ? enter_name(walk, at, field->name) : at;
}

static void add_leaf(struct walk *walk, const struct c2c_type *type, struct place at, u64 size)
{
	const char *path = walk->path.buf;

	if (walk->builder->out_of_memory || !in_line(walk, at.offset, size))
		return;

	c2c_builder__add_member(walk->builder, (struct c2c_member) {
		.offset		= at.offset,
		.size		= size,
		.name		= strndup(path + at.name_start, at.path_len - at.name_start),
		.path		= strndup(path, at.path_len),
		.type		= c2c_type__name(type, &walk->builder->cache->scopes),
		.array		= at.array_len ? strndup(path, at.array_len) : NULL,
		.index		= at.index,
		.element_size	= at.element_size,
		.lock		= type->kind == C2C_TYPE_LOCK,
	});
}

static void visit_array(struct walk *walk, const struct c2c_type *type, struct place at)
{
	struct c2c_builder *builder = walk->builder;
	struct c2c_type element;
	u64 first, end, size;

	if (!c2c_type__element(type, &element))
		return;

	size = element.size;
	if (element.kind == C2C_TYPE_SCALAR &&
	    !c2c_builder__touched(builder, at.offset, type->size)) {
		add_leaf(walk, type, at, type->size);
		return;
	}

	first = at.offset < 0 ? -at.offset / size : 0;
	end = DIV_ROUND_UP(min_t(u64, type->size, builder->query->size - at.offset), size);
	for (u64 i = first, nr; i < end; i += nr) {
		struct place inner = at;
		char subscript[48];

		inner.offset += i * size;
		if (!at.array_len && end - first > 1) {
			inner.array_len = at.path_len;
			inner.index = i;
			inner.element_size = size;
		}

		for (nr = 1; element.kind == C2C_TYPE_SCALAR && i + nr < end; nr++) {
			if (c2c_builder__touched(builder, inner.offset, (nr + 1) * size))
				break;
		}

		if (nr > 1) {
			scnprintf(subscript, sizeof(subscript), "[%" PRIu64 "..%" PRIu64 "]",
				  i, i + nr - 1);
			add_leaf(walk, &element, extend(walk, inner, subscript, ""), nr * size);
		} else {
			scnprintf(subscript, sizeof(subscript), "[%" PRIu64 "]", i);
			visit(walk, &element, extend(walk, inner, subscript, ""));
		}
	}
}

/* Adjacent bit fields are one memory location: a store to one may rewrite them all. */
static void visit_struct(struct walk *walk, const struct c2c_type *type, struct place at)
{
	struct c2c_field field = {};
	bool more = c2c_type__next_field(type, &field);

	while (more) {
		struct place inner = enter_field(walk, at, &field);
		struct c2c_field first = field;
		u64 end = field.offset + field.size;

		while ((more = c2c_type__next_field(type, &field)) && first.bits && field.bits &&
		       field.offset <= end) {
			inner = extend(walk, inner, "|", field.name);
			end = max(end, field.offset + field.size);
		}

		if (!first.bits) {
			visit(walk, &first.type, inner);
			continue;
		}
		/* A storage unit may reach over the member that follows. */
		if (more && field.offset > first.offset)
			end = min(end, field.offset);
		add_leaf(walk, &first.type, inner, end - first.offset);
	}
}

/* Does each access to these bytes begin a member from @first on? */
static bool accesses_fit(struct c2c_builder *builder, size_t first, s64 offset, u64 size)
{
	for (size_t i = 0; i < builder->query->nr_probes; i++) {
		s64 access = builder->query->probes[i].offset;
		bool fits = (u64)(access - offset) >= size;

		for (size_t m = first; !fits && m < builder->members.nr; m++) {
			const struct c2c_member *member = &builder->members.at[m];

			fits = member->offset == access ||
			       (member->lock && (u64)(access - member->offset) < member->size);
		}
		if (!fits)
			return false;
	}
	return true;
}

static bool is_padding(const struct c2c_field *field)
{
	struct c2c_type element;

	return field->type.kind == C2C_TYPE_ARRAY && c2c_type__element(&field->type, &element) &&
	       element.size == 1;
}

/* The kernel's struct_group() gives the same members with a name and without. */
static bool is_named_twin(const struct c2c_field *field, const struct c2c_field *unnamed)
{
	struct c2c_field a = {}, b = {};

	return !unnamed->name && field->size == unnamed->size &&
	       c2c_type__next_field(&field->type, &a) && c2c_type__next_field(&unnamed->type, &b) &&
	       a.name && b.name && !strcmp(a.name, b.name);
}

static bool only_fitting_field(struct walk *walk, const struct c2c_type *type, struct place at,
			       struct c2c_field *chosen)
{
	size_t first = walk->builder->members.nr;
	struct c2c_field field = {};
	unsigned int nr = 0;

	while (nr < 2 && c2c_type__next_field(type, &field)) {
		if (is_padding(&field) || (nr && is_named_twin(&field, chosen)))
			continue;

		visit(walk, &field.type, enter_field(walk, at, &field));
		if (accesses_fit(walk->builder, first, at.offset, type->size)) {
			*chosen = field;
			nr++;
		}
		c2c_builder__drop_members(walk->builder, first);
	}
	return nr == 1;
}

static void visit_union(struct walk *walk, const struct c2c_type *type, struct place at, bool named)
{
	struct c2c_field field = {};
	bool first = true;

	if (only_fitting_field(walk, type, at, &field)) {
		visit(walk, &field.type, enter_field(walk, at, &field));
		return;
	}

	for (field = (struct c2c_field) {}; !named && c2c_type__next_field(type, &field);) {
		const char *name = field.name ?: "{...}";

		at = first ? enter_name(walk, at, name) : extend(walk, at, "|", name);
		first = false;
	}
	add_leaf(walk, type, at, type->size);
}

static void visit(struct walk *walk, const struct c2c_type *type, struct place at)
{
	Dwarf_Die declared = type->declared;

	if (!in_line(walk, at.offset, type->size) || ++at.depth > C2C_MAX_NESTING ||
	    ++walk->steps > MAX_STEPS)
		return;

	if (type->kind == C2C_TYPE_ARRAY)
		visit_array(walk, type, at);
	else if (type->kind == C2C_TYPE_STRUCT)
		visit_struct(walk, type, at);
	else if (type->kind == C2C_TYPE_UNION)
		visit_union(walk, type, at, dwarf_diename(&declared));
	else
		add_leaf(walk, type, at, type->size);
}

void c2c_builder__add_typed(struct c2c_builder *builder, struct c2c_object object,
			    const struct c2c_type *type, const char *path)
{
	struct walk walk = { .builder = builder, .path = STRBUF_INIT };
	struct place at = { .offset = object.offset };
	const char *dot = strrchr(path, '.');

	object.size = type->size;
	object.type = c2c_type__name(type, &builder->cache->scopes);
	c2c_builder__add_object(builder, object);

	at.name_start = dot && !strchr(dot, '}') ? dot + 1 - path : 0;
	visit(&walk, type, extend(&walk, at, path, ""));
	strbuf_release(&walk.path);
}
