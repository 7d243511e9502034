// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <string.h>
#include <linux/bitops.h>
#include <linux/kernel.h>
#include <linux/string.h>

#include "../debuginfo.h"
#include "../reg-model.h"
#include "image.h"

/* The powerpc ABIs bias these pointers, to get the most out of a signed offset. */
#define POWERPC_TOC_BIAS	0x8000
#define POWERPC_TP_BIAS		0x7000
#define POWERPC_DTP_BIAS	0x8000

/* A number below this is far more likely a size or a flag than an address. */
#define LOWEST_FIXED_ADDRESS	0x10000

const struct flow_section *flow_image__section(const struct flow_image *image, u64 addr)
{
	const struct flow_section *section = flow_array__floor(&image->sections, addr);

	return section && addr - section->addr < section->size ? section : NULL;
}

const struct flow_symbol *flow_image__symbol(const struct flow_image *image, u64 addr)
{
	const struct flow_symbol *sym = flow_array__floor(&image->symbols, addr);

	return sym && addr - sym->addr < sym->size ? sym : NULL;
}

const struct flow_symbol *flow_image__symbol_named(const struct flow_image *image,
						   const char *name)
{
	flow_array__for_each(&image->symbols, sym) {
		if (!strcmp(sym->name, name))
			return sym;
	}
	return NULL;
}

struct flow_slot flow_image__read(const struct flow_image *image, u64 addr, int size)
{
	const struct flow_section *section = flow_image__section(image, addr);
	const struct flow_slot *relocated = flow_array__floor(&image->slots, addr);
	struct flow_slot slot = { .addr = addr };

	if (relocated && relocated->addr == addr)
		return *relocated;
	if (!section || !section->data || !size || size > (int)sizeof(slot.value) ||
	    addr - section->addr + size > section->size)
		return slot;

	for (int i = 0; i < size; i++) {
		int byte = image->isa.big_endian ? i : size - 1 - i;

		slot.value = slot.value << 8 | section->data[addr - section->addr + byte];
	}
	slot.value = sign_extend64(slot.value, size * 8 - 1);
	slot.kind = FLOW_SLOT_NUMBER;
	return slot;
}

/* What an instruction computes is unknown while a relocation in it is pending. */
static void hide_unrelocated(const struct flow_image *image, struct flow_insn *insn)
{
	const struct flow_slot *slot = flow_array__floor(&image->slots, insn->addr + insn->len - 1);

	if (!slot || slot->addr < insn->addr)
		return;

	for (int i = 0; i < insn->nr_ops; i++) {
		if (!insn->ops[i].implicit)
			insn->ops[i].expr = flow_offset(FLOW_REG_ANY, 0);
	}
	insn->target = slot->kind == FLOW_SLOT_ADDRESS ? slot->value : 0;
}

bool flow_image__decode(const struct flow_image *image, u64 addr, struct flow_insn *insn)
{
	const struct flow_section *section = flow_image__section(image, addr);

	flow_insn__init(insn, addr);
	if (!section || !section->data ||
	    !image->decode(&image->isa, section->data + (addr - section->addr),
			   section->size - (addr - section->addr), insn))
		return false;

	if (image->relocatable)
		hide_unrelocated(image, insn);
	return true;
}

/* libdwfl lays out the sections of a relocatable file, and adjusts the DWARF to that. */
u64 flow_image__section_addr(const struct flow_image *image, struct debuginfo *di, size_t index)
{
	Elf *elf = image->elf;
	GElf_Shdr shdr;
	GElf_Addr bias;

	if (image->relocatable)
		elf = dwfl_module_getelf(di->mod, &bias);
	return gelf_getshdr(elf_getscn(elf, index), &shdr) ? shdr.sh_addr : 0;
}

static int read_sections(struct flow_image *image, struct debuginfo *di)
{
	Elf_Scn *scn = NULL;
	size_t names;

	if (elf_getshdrstrndx(image->elf, &names))
		return -ENOEXEC;

	while ((scn = elf_nextscn(image->elf, scn))) {
		struct flow_section section = {};
		const char *name;
		Elf_Data *data;
		GElf_Shdr shdr;

		if (!gelf_getshdr(scn, &shdr) || !shdr.sh_size ||
		    (shdr.sh_flags & (SHF_ALLOC | SHF_TLS)) != SHF_ALLOC)
			continue;

		name = elf_strptr(image->elf, names, shdr.sh_name) ?: "";
		data = elf_rawdata(scn, NULL);
		section.addr = flow_image__section_addr(image, di, elf_ndxscn(scn));
		section.size = shdr.sh_size;
		section.data = data && data->d_size == shdr.sh_size ? data->d_buf : NULL;
		section.code = shdr.sh_flags & SHF_EXECINSTR;
		section.writable = (shdr.sh_flags & SHF_WRITE) && !strstarts(name, ".data.rel.ro");
		section.linkage = strstarts(name, ".got") || !strcmp(name, ".toc") ||
				  (!strcmp(name, ".plt") && !section.code);

		if (!strcmp(name, ".got"))
			image->toc = section.addr + POWERPC_TOC_BIAS;
		image->next_import = max(image->next_import, section.addr + section.size);
		if (!flow_array__push(&image->sections, section))
			return -ENOMEM;
	}
	flow_array__sort(&image->sections);
	return 0;
}

static int read_symbols(struct flow_image *image, struct debuginfo *di)
{
	int nr = dwfl_module_getsymtab(di->mod);

	for (int i = 1; i < nr; i++) {
		struct flow_symbol symbol;
		GElf_Addr addr;
		GElf_Sym sym;

		symbol.name = dwfl_module_getsym_info(di->mod, i, &sym, &addr, NULL, NULL, NULL);
		if (!symbol.name || sym.st_shndx == SHN_UNDEF)
			continue;

		symbol.addr = addr - di->bias;
		symbol.size = sym.st_size;
		if (!strcmp(symbol.name, ".TOC."))
			image->toc = symbol.addr;
		if (symbol.size && GELF_ST_TYPE(sym.st_info) != STT_TLS &&
		    !flow_array__push(&image->symbols, symbol))
			return -ENOMEM;
	}
	return 0;
}

/* On x86 the TLS block of an executable ends at the thread pointer. */
static void place_x86_tls(struct flow_image *image)
{
	GElf_Phdr phdr;

	for (int i = 0; gelf_getphdr(image->elf, i, &phdr); i++) {
		if (phdr.p_type == PT_TLS)
			image->tls_start = -roundup(phdr.p_memsz, phdr.p_align ?: 1);
	}
}

static int identify(struct flow_image *image)
{
	GElf_Ehdr ehdr;

	if (!gelf_getehdr(image->elf, &ehdr))
		return -ENOEXEC;

	image->model = reg_model__find(ehdr.e_machine);
	image->word_size = ehdr.e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4;
	image->isa.is_64bit = ehdr.e_machine == EM_X86_64 || ehdr.e_machine == EM_PPC64;
	image->isa.big_endian = ehdr.e_ident[EI_DATA] == ELFDATA2MSB;
	image->relocatable = ehdr.e_type == ET_REL;
	image->fixed = ehdr.e_type != ET_DYN;

	switch (ehdr.e_machine) {
	case EM_386:
	case EM_X86_64:
		image->decode = flow_decode_x86;
		image->canary = image->word_size == 8 ? 40 : image->isa.is_64bit ? 24 : 20;
		image->return_address_size = image->isa.is_64bit ? 8 : 4;
		image->entry_reg = REG_MODEL_NONE;
		place_x86_tls(image);
		return 0;
	case EM_PPC:
	case EM_PPC64:
		image->decode = flow_decode_powerpc;
		image->tls_start = -POWERPC_TP_BIAS;
		image->tls_bias = POWERPC_DTP_BIAS;
		image->canary = image->tls_start - 2 * image->word_size;
		image->entry_reg = image->isa.is_64bit ? 12 : REG_MODEL_NONE;
		return 0;
	default:
		return -ENOTSUP;
	}
}

int flow_image__init(struct flow_image *image, int fd, struct debuginfo *di, bool kernel)
{
	int err;

	*image = (struct flow_image) { .isa.kernel = kernel };
	elf_version(EV_CURRENT);
	/* The mapping is private, so that the code of a module can be relocated. */
	image->elf = elf_begin(fd, ELF_C_READ_MMAP_PRIVATE, NULL);
	if (!image->elf || elf_cntl(image->elf, ELF_C_FDREAD))
		return -ENOEXEC;

	err = identify(image);
	if (err)
		return err;
	if (image->relocatable && !di)
		return -ENODATA;

	err = read_sections(image, di);
	if (!err && di)
		err = read_symbols(image, di) ?: flow_image__relocate(image, di);

	flow_array__sort(&image->symbols);
	flow_array__sort(&image->slots);
	return err;
}

bool flow_image__is_address(const struct flow_image *image, u64 number)
{
	return image->fixed && number >= LOWEST_FIXED_ADDRESS &&
	       (flow_image__section(image, number) || flow_image__symbol(image, number));
}

void flow_image__exit(struct flow_image *image)
{
	free(image->sections.at);
	free(image->symbols.at);
	free(image->slots.at);
	elf_end(image->elf);
}
