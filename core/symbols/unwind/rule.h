/* An unwind rule says how to get from the registers at one address to those of the caller. Every
 * kind of table is turned into this one form. A rule has no pointers, so it can be compared, stored
 * and read back as bytes. */
#ifndef PD_SYMBOLS_UNWIND_RULE_H
#define PD_SYMBOLS_UNWIND_RULE_H

#include "base/buffer.h"

/* A column is a register by its DWARF number. Tables seldom need any past the first 32, so there
 * are just two more: for a program counter that is not among those, and for one other register. */
enum {
    PD_NUMBERED_COLUMNS = 32,
    PD_OTHER_PC = 32,
    PD_OTHER_REGISTER = 33,
    PD_COLUMN_COUNT = 34,
    PD_NO_COLUMN = 0xff,
};

/* Where the caller's value of a register is. The CFA, or canonical frame address, is the value that
 * the stack pointer had before the call. */
typedef enum {
    PD_UNCHANGED,
    PD_UNDEFINED,
    PD_AT_CFA_OFFSET,
    PD_IS_CFA_OFFSET,
    PD_IS_REGISTER_OFFSET, /* The value of the register `source`, plus the offset. */
    PD_AT_EXPRESSION,
    PD_IS_EXPRESSION,
} pd_recovery_kind;

typedef struct {
    uint8_t column;
    uint8_t kind; /* pd_recovery_kind */
    uint8_t source;
    uint8_t expression_size;
    int32_t offset; /* For an expression, where it is among the bytes of the rule. */
} pd_recovery;

typedef enum {
    PD_RULE_NONE,      /* Nothing says where the caller is. */
    PD_RULE_OUTERMOST, /* A thread starts here, so there is no caller. */
    PD_RULE_EXACT,
    /* This is where a signal handler returns to. The next frame was interrupted, and made no call.
     */
    PD_RULE_SIGNAL,
    /* These two are inferred from the code, so what they give has to follow a call. */
    PD_RULE_INFERRED,
    PD_RULE_FRAME_POINTER,
    PD_RULE_KIND_COUNT,
} pd_rule_kind;

/* A place where a stack may start, though no table says so. */
typedef enum {
    PD_NO_START,
    /* Right after the clone system call, where both the parent and a new thread go on. */
    PD_START_OF_NEW_THREAD,
    /* A function's start that is returned to, as makecontext() arranges. Any pointer to a function
     * looks the same, so it counts only where a table gave it as the return address. */
    PD_START_OF_CONTEXT,
} pd_stack_start;

/* Its `count` recoveries follow it, and then their expressions. */
typedef struct {
    uint8_t kind; /* pd_rule_kind */
    uint8_t return_column;
    uint8_t count;
    uint8_t start; /* pd_stack_start */
    /* The function may have no frame yet. It has none if the place where a call leaves its return
     * address has one, from a call to at most this many bytes before the rule's address. */
    uint32_t entry_reach;
    pd_recovery cfa;
} pd_rule;

static inline const pd_recovery *pd_rule_recoveries(const pd_rule *rule) {
    return (const pd_recovery *)(rule + 1);
}

/* NULL when the register is unchanged. */
const pd_recovery *pd_rule_recovery_of(const pd_rule *rule, unsigned column);
/* Whether bytes that were read back, and are aligned to 4, are a rule that is safe to apply. */
bool pd_is_rule(pd_bytes bytes);

/* A rule while it is worked out. All zeros is PD_RULE_NONE, with every register unchanged. */

typedef struct {
    pd_recovery_kind kind;
    unsigned source;
    int64_t offset;
    pd_bytes expression;
} pd_draft_recovery;

typedef struct {
    pd_rule_kind kind;
    uint8_t return_column;
    uint32_t entry_reach;
    pd_stack_start start;
    pd_draft_recovery cfa;
    pd_draft_recovery columns[PD_COLUMN_COUNT];
} pd_rule_draft;

static inline pd_draft_recovery pd_at_cfa(int64_t offset) {
    return (pd_draft_recovery){.kind = PD_AT_CFA_OFFSET, .offset = offset};
}

static inline pd_draft_recovery pd_register_plus(unsigned column, int64_t offset) {
    return (pd_draft_recovery){.kind = PD_IS_REGISTER_OFFSET, .source = column, .offset = offset};
}

/* Replaces the content of `rule`. A register whose recovery does not fit is left undefined. */
void pd_finish_rule(const pd_rule_draft *draft, pd_buffer *rule);

#endif
