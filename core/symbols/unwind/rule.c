#include "symbols/unwind/rule.h"

const pd_recovery *pd_rule_recovery_of(const pd_rule *rule, unsigned column) {
    const pd_recovery *recoveries = pd_rule_recoveries(rule);
    for (size_t i = 0; i < rule->count; i++) {
        if (recoveries[i].column == column) return &recoveries[i];
    }
    return NULL;
}

static bool is_recovery(const pd_recovery *recovery, size_t rule_size) {
    if (recovery->column >= PD_COLUMN_COUNT || recovery->source >= PD_COLUMN_COUNT) return false;
    if (recovery->kind < PD_AT_EXPRESSION) return true;
    return recovery->kind <= PD_IS_EXPRESSION &&
           (uint64_t)(uint32_t)recovery->offset + recovery->expression_size <= rule_size;
}

bool pd_is_rule(pd_bytes bytes) {
    const pd_rule *rule = (const pd_rule *)bytes.data;
    if (bytes.size < sizeof *rule || rule->kind >= PD_RULE_KIND_COUNT ||
        rule->return_column >= PD_COLUMN_COUNT || rule->count > PD_COLUMN_COUNT ||
        rule->count > (bytes.size - sizeof *rule) / sizeof(pd_recovery)) {
        return false;
    }
    for (size_t i = 0; i < rule->count; i++) {
        if (!is_recovery(&pd_rule_recoveries(rule)[i], bytes.size)) return false;
    }
    return is_recovery(&rule->cfa, bytes.size);
}

/* Appends the recovery's expression, if it has one, and writes the recovery at `at`. */
static void put_recovery(const pd_draft_recovery *draft, unsigned column, size_t at,
                         pd_buffer *rule) {
    pd_recovery recovery = {(uint8_t)column, (uint8_t)draft->kind};
    if (draft->kind >= PD_AT_EXPRESSION && draft->expression.size <= UINT8_MAX) {
        recovery.offset = (int32_t)rule->size;
        recovery.expression_size = (uint8_t)draft->expression.size;
        pd_buffer_add_bytes(rule, draft->expression);
    } else if (draft->kind < PD_AT_EXPRESSION && draft->offset == (int32_t)draft->offset &&
               draft->source < PD_COLUMN_COUNT) {
        recovery.offset = (int32_t)draft->offset;
        recovery.source = (uint8_t)draft->source;
    } else {
        recovery.kind = PD_UNDEFINED;
    }
    if (!rule->failed) memcpy(rule->data + at, &recovery, sizeof recovery);
}

void pd_finish_rule(const pd_rule_draft *draft, pd_buffer *rule) {
    pd_rule head = {.kind = (uint8_t)draft->kind,
                    .start = (uint8_t)draft->start,
                    .entry_reach = draft->entry_reach};
    bool has_caller = draft->kind > PD_RULE_OUTERMOST;
    if (has_caller) head.return_column = draft->return_column;
    for (size_t i = 0; has_caller && i < PD_COLUMN_COUNT; i++) {
        head.count += draft->columns[i].kind != PD_UNCHANGED;
    }
    rule->size = 0;
    pd_buffer_add(rule, &head, sizeof head);
    if (!has_caller) return;
    pd_buffer_fill(rule, 0, head.count * sizeof(pd_recovery));
    put_recovery(&draft->cfa, 0, offsetof(pd_rule, cfa), rule);
    size_t at = sizeof head;
    for (unsigned column = 0; column < PD_COLUMN_COUNT; column++) {
        if (draft->columns[column].kind == PD_UNCHANGED) continue;
        put_recovery(&draft->columns[column], column, at, rule);
        at += sizeof(pd_recovery);
    }
}
