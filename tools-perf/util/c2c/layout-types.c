// SPDX-License-Identifier: GPL-2.0
#include "layout-types.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <linux/kernel.h>

#include "../hashmap.h"
#include "../strbuf.h"

/* Types whose insides are of no use to a programmer. */
static const char * const lock_names[] = {
	"pthread_mutex_t", "pthread_spinlock_t", "pthread_rwlock_t", "pthread_cond_t",
	"pthread_barrier_t", "sem_t", "mtx_t", "cnd_t",
	"__pthread_mutex_s", "__pthread_rwlock_arch_t", "__pthread_cond_s",
	"mutex", "recursive_mutex", "timed_mutex", "recursive_timed_mutex", "shared_mutex",
	"shared_timed_mutex", "condition_variable", "__mutex_base",
	"spinlock_t", "raw_spinlock_t", "arch_spinlock_t", "rwlock_t", "arch_rwlock_t",
	"seqlock_t", "spinlock", "raw_spinlock", "qspinlock", "qrwlock", "rt_mutex",
	"rw_semaphore", "semaphore", NULL
};

static const char * const atomic_names[] = {
	"atomic", "atomic_flag", "__atomic_base", "__atomic_flag_base",
	"atomic_t", "atomic64_t", "atomic_long_t", "refcount_t", "refcount_struct", NULL
};

/* Template arguments do not count. */
static bool is_one_of(const char *name, const char * const *names)
{
	size_t len = name ? strcspn(name, "<") : 0;

	for (; len && *names; names++) {
		if (!strncmp(name, *names, len) && !(*names)[len])
			return true;
	}
	return false;
}

static bool follow(Dwarf_Die *die, unsigned int name, Dwarf_Die *target)
{
	Dwarf_Attribute attr;

	return dwarf_formref_die(dwarf_attr_integrate(die, name, &attr), target);
}

static bool number(Dwarf_Die *die, unsigned int name, Dwarf_Word *value)
{
	Dwarf_Attribute attr;

	return !dwarf_formudata(dwarf_attr(die, name, &attr), value);
}

static bool is_qualifier(int tag)
{
	return tag == DW_TAG_const_type || tag == DW_TAG_volatile_type ||
	       tag == DW_TAG_restrict_type || tag == DW_TAG_atomic_type;
}

static enum c2c_type_kind kind_of(Dwarf_Die *die)
{
	if (is_one_of(dwarf_diename(die), lock_names))
		return C2C_TYPE_LOCK;
	if (is_one_of(dwarf_diename(die), atomic_names))
		return C2C_TYPE_ATOMIC;

	switch (dwarf_tag(die)) {
	case DW_TAG_atomic_type:
		return C2C_TYPE_ATOMIC;
	case DW_TAG_array_type:
		return C2C_TYPE_ARRAY;
	case DW_TAG_structure_type:
	case DW_TAG_class_type:
		return C2C_TYPE_STRUCT;
	case DW_TAG_union_type:
		return C2C_TYPE_UNION;
	default:
		return C2C_TYPE_SCALAR;
	}
}

bool c2c_type__init(struct c2c_type *type, Dwarf_Die *die)
{
	Dwarf_Word size;

	*type = (struct c2c_type) { .declared = *die, .real = *die };

	for (int depth = 0; depth < C2C_MAX_NESTING; depth++) {
		int tag;

		/* The definition may be in a type unit. */
		if (dwarf_hasattr(&type->real, DW_AT_signature))
			follow(&type->real, DW_AT_signature, &type->real);
		if (type->kind == C2C_TYPE_SCALAR)
			type->kind = kind_of(&type->real);

		tag = dwarf_tag(&type->real);
		if (tag != DW_TAG_typedef && !is_qualifier(tag)) {
			type->size = dwarf_aggregate_size(&type->real, &size) ? 0 : size;
			return true;
		}
		if (!follow(&type->real, DW_AT_type, &type->real))
			break;
	}
	return false;
}

bool c2c_type__of(struct c2c_type *type, Dwarf_Die *owner)
{
	Dwarf_Die die;

	return follow(owner, DW_AT_type, &die) && c2c_type__init(type, &die);
}

/* A count is 0 where the array has no fixed one. */
static unsigned int dimensions(Dwarf_Die array, u64 *counts)
{
	unsigned int nr = 0;
	Dwarf_Die range;

	for (int end = dwarf_child(&array, &range); !end && nr < C2C_MAX_DIMENSIONS;
	     end = dwarf_siblingof(&range, &range)) {
		Dwarf_Word value;

		if (dwarf_tag(&range) != DW_TAG_subrange_type)
			continue;
		if (number(&range, DW_AT_count, &value))
			counts[nr++] = value;
		else
			counts[nr++] = number(&range, DW_AT_upper_bound, &value) ? value + 1 : 0;
	}
	return nr;
}

bool c2c_type__element(const struct c2c_type *array, struct c2c_type *element)
{
	u64 counts[C2C_MAX_DIMENSIONS];
	struct c2c_type rest = *array;
	unsigned int nr = dimensions(rest.real, counts);

	if (!c2c_type__of(element, &rest.real))
		return false;

	if (++rest.dimension < nr) {
		rest.declared = rest.real;
		rest.size = element->size;
		for (unsigned int i = rest.dimension; i < nr; i++)
			rest.size *= counts[i];
		*element = rest;
	}
	return element->size;
}

static bool place_bits(struct c2c_field *field, Dwarf_Word nr_bits)
{
	Dwarf_Word first;

	/* Before DWARF 4, and in clang, a bit field is placed by its storage unit. */
	if (number(&field->die, DW_AT_data_bit_offset, &first)) {
		field->offset = first / 8;
		field->size = DIV_ROUND_UP(first % 8 + nr_bits, 8);
	}
	field->bits = true;
	return field->name;
}

static bool read_field(struct c2c_field *field)
{
	Dwarf_Word offset = 0, nr_bits;
	Dwarf_Die *die = &field->die;
	int tag = dwarf_tag(die);

	/* A static member is elsewhere, and so may a virtual base be. */
	if ((tag != DW_TAG_member && tag != DW_TAG_inheritance) ||
	    dwarf_hasattr(die, DW_AT_declaration) || !c2c_type__of(&field->type, die) ||
	    (dwarf_hasattr(die, DW_AT_data_member_location) &&
	     die_get_data_member_location(die, &offset)))
		return false;

	field->name = dwarf_diename(die);
	field->offset = offset;
	field->size = field->type.size;
	field->bits = false;
	if (number(die, DW_AT_bit_size, &nr_bits))
		return place_bits(field, nr_bits);
	return field->size;
}

bool c2c_type__next_field(const struct c2c_type *type, struct c2c_field *field)
{
	Dwarf_Die parent = type->real;
	int end = field->die.addr ? dwarf_siblingof(&field->die, &field->die) :
				    dwarf_child(&parent, &field->die);

	while (!end && !read_field(field))
		end = dwarf_siblingof(&field->die, &field->die);
	return !end;
}

static bool is_cplusplus(Dwarf_Die *unit)
{
	switch (dwarf_srclang(unit)) {
	case DW_LANG_C89:
	case DW_LANG_C:
	case DW_LANG_C99:
	case DW_LANG_C11:
		return false;
	default:
		return true;
	}
}

/* DIEs are laid out depth first, so the way down is through the last child before @die. */
static bool step_towards(Dwarf_Die *scope, Dwarf_Die *die)
{
	Dwarf_Die next;

	if (dwarf_child(scope, &next))
		return false;
	do {
		*scope = next;
	} while (!dwarf_siblingof(scope, &next) && next.addr <= die->addr);

	return scope->addr < die->addr;
}

/* Such as "net::Port::". */
static const char *scope_of(Dwarf_Die *die, struct hashmap *scopes)
{
	struct strbuf text = STRBUF_INIT;
	Dwarf_Die scope;
	char *found;

	if (!dwarf_diecu(die, &scope, NULL, NULL) || !is_cplusplus(&scope))
		return "";
	if (hashmap__find(scopes, die->addr, &found))
		return found;

	while (step_towards(&scope, die)) {
		const char *name = dwarf_diename(&scope);

		/* Nobody spells out an inline namespace. */
		if (name && dwarf_tag(&scope) != DW_TAG_subprogram &&
		    !dwarf_hasattr(&scope, DW_AT_export_symbols))
			strbuf_addf(&text, "%s::", name);
	}

	found = strdup(text.buf);
	strbuf_release(&text);
	if (found && !hashmap__add(scopes, die->addr, found))
		return found;
	free(found);
	return "";
}

static const char *keyword(int tag)
{
	switch (tag) {
	case DW_TAG_structure_type:
		return "struct ";
	case DW_TAG_class_type:
		return "class ";
	case DW_TAG_union_type:
		return "union ";
	case DW_TAG_enumeration_type:
		return "enum ";
	default:
		return "";
	}
}

static int add_name(struct strbuf *text, Dwarf_Die die, unsigned int dimension,
		    struct hashmap *scopes, int depth)
{
	u64 counts[C2C_MAX_DIMENSIONS];
	int tag = dwarf_tag(&die), err;
	const char *scope;
	Dwarf_Die inner;

	if (tag == DW_TAG_subroutine_type)
		return strbuf_addstr(text, "function");

	if (dwarf_hasattr(&die, DW_AT_signature))
		follow(&die, DW_AT_signature, &die);
	if (dwarf_diename(&die) || *keyword(tag)) {
		scope = tag == DW_TAG_base_type ? "" : scope_of(&die, scopes);
		return strbuf_addf(text, "%s%s%s", *scope ? "" : keyword(tag), scope,
				   dwarf_diename(&die) ?: "{...}");
	}

	err = tag == DW_TAG_atomic_type ? strbuf_addstr(text, "_Atomic ") : 0;
	if (depth < C2C_MAX_NESTING && follow(&die, DW_AT_type, &inner))
		err = err ?: add_name(text, inner, 0, scopes, depth + 1);
	else
		err = err ?: strbuf_addstr(text, "void");
	if (err || is_qualifier(tag))
		return err;

	if (tag != DW_TAG_array_type)
		return strbuf_addf(text, "%s%c", text->buf[text->len - 1] == '*' ? "" : " ",
				   tag == DW_TAG_pointer_type ? '*' : '&');

	for (unsigned int nr = dimensions(die, counts); !err && dimension < nr; dimension++)
		err = strbuf_addf(text, "[%.0" PRIu64 "]", counts[dimension]);
	return err;
}

char *c2c_type__name(const struct c2c_type *type, struct hashmap *scopes)
{
	struct strbuf text = STRBUF_INIT;

	if (!add_name(&text, type->declared, type->dimension, scopes, 0))
		return strbuf_detach(&text, NULL);
	strbuf_release(&text);
	return NULL;
}

char *c2c_variable_name(Dwarf_Die *variable, struct hashmap *scopes)
{
	Dwarf_Die declaration = *variable;
	char *name;

	/* The definition of a class's or namespace's variable is outside it. */
	if (dwarf_hasattr(&declaration, DW_AT_abstract_origin))
		follow(&declaration, DW_AT_abstract_origin, &declaration);
	follow(&declaration, DW_AT_specification, &declaration);

	if (asprintf(&name, "%s%s", scope_of(&declaration, scopes), die_name(variable)) < 0)
		return NULL;
	return name;
}
