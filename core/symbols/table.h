/* Symbols by address. All zeros is an empty table. */
#ifndef PD_SYMBOLS_TABLE_H
#define PD_SYMBOLS_TABLE_H

#include "base/arena.h"
#include "base/buffer.h"
#include "base/skyline.h"
#include "model/stack.h"

/* Of two names for one address, the one with the greater binding is shown. */
typedef enum { PD_BINDING_WEAK, PD_BINDING_LOCAL, PD_BINDING_GLOBAL } pd_binding;

typedef struct {
    uint64_t start;
    uint32_t size;
    uint32_t name_at;        /* In the table's `names`. */
    const pd_symbol *symbol; /* Made when an address first hits it. */
    uint8_t binding;
    bool is_unsized : 1; /* It ends at the next symbol, and `size` is only a limit. */
    bool is_point : 1; /* Where it ends is unknown, so `size` is 1 and any sized alias is better. */
    bool is_stub : 1;  /* A PLT entry that leads to the named function. */
    bool is_nested : 1; /* It starts inside an earlier symbol. */
    bool is_label : 1;  /* It has no type, so it may only mark where some range starts. */
} pd_table_entry;

typedef struct {
    PD_ARRAY(pd_table_entry) entries;
    pd_buffer names; /* Each ends with a NUL. */
    /* A JIT's list: names are shown as they are, and an entry covers those added before it. The
     * entries keep their order, and are found through `skyline`. */
    bool is_log;
    pd_skyline *skyline;
} pd_table;

void pd_table_free(pd_table *table);
/* Copies the name and sets `name_at`. False when out of memory. */
bool pd_table_add(pd_table *table, pd_table_entry entry, pd_bytes name);
/* Makes the table ready to be searched. Unless it is a log, this sorts it, works out sizes and
 * drops aliases. Returns false when out of memory. */
bool pd_table_finish(pd_table *table);

pd_table_entry *pd_table_find(const pd_table *table, uint64_t address);
/* NULL when out of memory. The table's names must not grow after this. */
const pd_symbol *pd_table_symbol(const pd_table *table, pd_table_entry *entry, pd_arena *arena);

/* Enough of a name to tell it from others. Bounded, since many symbols can share one long text. */
pd_bytes pd_table_name_start(const pd_table *table, uint32_t name_at);

/* Whether the name is that of a mark which tools leave in a symbol table, and not of any code.
 * `may_be_label` is false for a symbol that is known to be a function with a size. */
bool pd_is_mark(pd_bytes name, bool may_be_label);

static inline uint32_t pd_symbol_size(uint64_t size) {
    return (uint32_t)PD_MIN(size, UINT32_MAX);
}

#endif
