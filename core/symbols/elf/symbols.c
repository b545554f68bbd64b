/* An ELF file's symbol tables. Their strings are read straight into the table's names. */
#include "symbols/elf/elf.h"

enum { STT_NOTYPE = 0, STT_OBJECT = 1, STT_FUNC = 2, STT_FILE = 4, STT_GNU_IFUNC = 10 };
enum { STB_LOCAL = 0, STB_GLOBAL = 1, STB_WEAK = 2 };
enum { STV_INTERNAL = 1, STV_HIDDEN = 2 };
enum { SHN_LORESERVE = 0xff00 };

typedef struct {
    uint64_t value;
    uint64_t size;
    uint32_t name_at;
    uint16_t section;
    uint8_t type;
    uint8_t binding;
    uint8_t visibility;
} symbol;

static size_t symbol_size(const pd_elf *elf) {
    return elf->word_size == 8 ? 24 : 16;
}

static size_t symbol_count(const pd_elf *elf, const pd_elf_symbols *symbols) {
    return symbols->section ? symbols->section->content.size / symbol_size(elf) : 0;
}

static symbol symbol_at(const pd_elf *elf, const pd_elf_symbols *symbols, size_t index) {
    const uint8_t *entry = symbols->section->content.data + index * symbol_size(elf);
    size_t word = elf->word_size;
    const uint8_t *numbers = entry + word;
    const uint8_t *marks = entry + (word == 8 ? 4 : 12);
    uint32_t name = pd_load_u32(entry, elf->swap);
    return (symbol){.value = pd_load_uint(numbers, word, elf->swap),
                    .size = pd_load_uint(numbers + word, word, elf->swap),
                    .name_at = name && name < symbols->names_size ? symbols->names_at + name : 0,
                    .section = pd_load_u16(marks + 2, elf->swap),
                    .type = marks[0] & 15,
                    .binding = marks[0] >> 4,
                    .visibility = marks[1] & 3};
}

uint32_t pd_elf_symbol_name(const pd_elf *elf, const pd_elf_symbols *symbols, uint64_t index) {
    return index < symbol_count(elf, symbols) ? symbol_at(elf, symbols, (size_t)index).name_at : 0;
}

/* The kernel puts a module's code sections one after another, and its init sections elsewhere. */
void pd_elf_lay_out_module(pd_elf *elf) {
    uint64_t end = 0;
    for (size_t i = 0; i < elf->sections.count; i++) {
        pd_elf_section *section = &elf->sections.items[i];
        if (!pd_elf_is_code(section) ||
            pd_bytes_start_with(pd_elf_section_name(elf, section), PD_LITERAL(".init"))) {
            section->flags &= ~(uint64_t)PD_SHF_ALLOC;
            continue;
        }
        uint64_t slack = section->alignment ? section->alignment - 1 : 0;
        section->address = (end + slack) & ~slack;
        end = section->address + section->size;
    }
}

/* Assembly has labels with no type. The hidden ones are compilers' notes on ranges of code. */
static bool is_useful(const pd_elf *elf, const symbol *found, const pd_elf_section *section) {
    bool is_function = found->type == STT_FUNC || found->type == STT_GNU_IFUNC;
    pd_bytes name = pd_table_name_start(&elf->file->table, found->name_at);
    if (!name.size || pd_is_mark(name, !is_function || !found->size)) return false;
    if (found->type != STT_NOTYPE) return is_function || found->type == STT_OBJECT;
    return pd_elf_is_code(section) && found->visibility != STV_HIDDEN &&
           found->visibility != STV_INTERNAL;
}

/* NULL unless the symbol names something that is loaded. */
static const pd_elf_section *section_of(const pd_elf *elf, const symbol *found) {
    if (!found->name_at || found->section >= PD_MIN(elf->sections.count, SHN_LORESERVE))
        return NULL;
    const pd_elf_section *section = &elf->sections.items[found->section];
    return section->flags & PD_SHF_ALLOC && is_useful(elf, found, section) ? section : NULL;
}

static bool holds_one_function(const pd_elf *elf, const pd_elf_section *section) {
    pd_bytes name = pd_elf_section_name(elf, section);
    return pd_bytes_equal(name, PD_LITERAL(".init")) || pd_bytes_equal(name, PD_LITERAL(".fini"));
}

/* `strip` takes the whole table, and `strip -x` its local symbols. `ld -x` leaves only the hidden
 * functions among them, which have sizes and follow no source file's name. A program that is all
 * assembly may never have had any. */
static bool lacks_local_code(const pd_elf *elf) {
    size_t count = symbol_count(elf, &elf->symtab);
    bool is_compiled = false;
    bool is_in_source_file = false;
    for (size_t i = 0; i < count; i++) {
        symbol found = symbol_at(elf, &elf->symtab, i);
        if (found.type == STT_FILE) is_in_source_file = found.name_at;
        const pd_elf_section *section = section_of(elf, &found);
        if (!section || !pd_elf_is_code(section) || holds_one_function(elf, section)) continue;
        if (found.binding == STB_LOCAL && (is_in_source_file || !found.size)) return false;
        is_compiled |= found.size != 0;
    }
    return is_compiled || count <= 1;
}

/* `descriptors` is big-endian PowerPC's .opd, where a function's symbol points. */
static pd_table_entry entry_of(const pd_elf *elf, const symbol *found,
                               const pd_elf_section *section, const pd_elf_section *descriptors) {
    pd_table_entry entry = {found->value, pd_symbol_size(found->size), found->name_at};
    entry.binding = found->binding == STB_WEAK     ? PD_BINDING_WEAK
                    : found->binding == STB_GLOBAL ? PD_BINDING_GLOBAL
                                                   : PD_BINDING_LOCAL;
    entry.is_label = found->type == STT_NOTYPE;
    if (elf->type == PD_ELF_RELOCATABLE) entry.start += section->address;
    /* The lowest bit marks Thumb code. */
    if (elf->machine == PD_EM_ARM && found->type >= STT_FUNC) entry.start &= ~(uint64_t)1;
    if (!found->size) {
        entry.is_unsized = true;
        uint64_t into_section = entry.start - section->address;
        entry.size =
            into_section < section->size ? pd_symbol_size(section->size - into_section) : 0;
    }
    if (section == descriptors) {
        pd_cursor content = pd_elf_content(elf, descriptors);
        pd_skip(&content, entry.start - section->address);
        entry.start = pd_take_u64(&content);
    }
    return entry;
}

static pd_elf_section *descriptors_of(const pd_elf *elf) {
    return elf->machine == PD_EM_PPC64 ? pd_elf_section_named(elf, ".opd") : NULL;
}

static bool add_symbols(pd_elf *elf, const pd_elf_symbols *symbols, bool is_stripped) {
    pd_table *table = &elf->file->table;
    const pd_elf_section *descriptors = descriptors_of(elf);
    size_t count = symbol_count(elf, symbols);
    if (!pd_array_reserve(&table->entries, count)) return false;
    for (size_t i = 0; i < count; i++) {
        symbol found = symbol_at(elf, symbols, i);
        if (found.name_at && found.section && !found.size && found.binding == STB_GLOBAL) {
            pd_bytes name = pd_table_name_start(table, found.name_at);
            pd_note_kernel_landmark(elf->file, name, found.value);
        }
        const pd_elf_section *section = section_of(elf, &found);
        if (!section) continue;
        pd_table_entry entry = entry_of(elf, &found, section, descriptors);
        /* Functions whose symbols are gone may lie between it and the next one. */
        if (is_stripped && entry.is_unsized && !holds_one_function(elf, section)) {
            entry.size = PD_MIN(entry.size, 1);
            entry.is_point = true;
        }
        table->entries.items[table->entries.count++] = entry;
    }
    return true;
}

void pd_elf_read_symbols(pd_loading *loading) {
    pd_elf *elf = loading->reader;
    pd_table *table = &elf->file->table;
    /* The file may have shrunk since its size was taken. */
    if (table->names.size != (size_t)elf->symtab.names_size + elf->dynsym.names_size) {
        loading->refusal = "changed while it was read";
        return;
    }
    pd_buffer_add_byte(&table->names, 0);
    elf->file->has_symtab = symbol_count(elf, &elf->symtab) > 1;
    bool is_stripped = lacks_local_code(elf);
    loading->is_out_of_memory = table->names.failed ||
                                !add_symbols(elf, &elf->symtab, is_stripped) ||
                                !add_symbols(elf, &elf->dynsym, is_stripped) ||
                                !pd_table_finish(table) || !pd_elf_add_plt(elf);
}

static void want_table(pd_elf *elf, uint32_t type, pd_elf_symbols *symbols, uint32_t names_at) {
    for (size_t i = 0; i < elf->sections.count && !symbols->section; i++) {
        pd_elf_section *section = &elf->sections.items[i];
        if (section->type != type || section->link >= elf->sections.count) continue;
        const pd_elf_section *names = &elf->sections.items[section->link];
        if (names->type == PD_SHT_NOBITS) continue;
        *symbols = (pd_elf_symbols){section, names_at, (uint32_t)names->size};
        pd_elf_want(elf, section);
        pd_elf_want_range(elf, &elf->file->table.names, names->offset, names->size);
    }
}

void pd_elf_want_symbols(pd_loading *loading) {
    pd_elf *elf = loading->reader;
    /* The larger goes last, so that growing the names moves little. */
    want_table(elf, PD_SHT_DYNSYM, &elf->dynsym, 0);
    want_table(elf, PD_SHT_SYMTAB, &elf->symtab, elf->dynsym.names_size);
    pd_elf_want(elf, descriptors_of(elf));
    pd_elf_want_plt(elf);
}
