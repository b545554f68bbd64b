#include "tracefs/c_type.h"

#include "base/scan.h"

/* Typedefs matter where a field's size misleads: a system call stores every argument in a word. */
static const struct {
    const char *names;
    pd_c_type type;
} typedefs[] = {
    {"u32 uint32_t uint le32 be32 uid_t gid_t qid_t dev_t gfp_t fmode_t", {PD_C_INTEGER, 4, false}},
    {"u64 uint64_t le64 be64", {PD_C_INTEGER, 8, false}},
    {"u8 uint8_t", {PD_C_INTEGER, 1, false}},
    {"u16 uint16_t le16 be16 umode_t old_uid_t old_gid_t", {PD_C_INTEGER, 2, false}},
    {"bool _Bool", {PD_C_BOOL, 1, false}},
    {"s32 int32_t pid_t clockid_t timer_t mqd_t key_t key_serial_t rwf_t", {PD_C_INTEGER, 4, true}},
    {"s64 int64_t loff_t ktime_t time64_t", {PD_C_INTEGER, 8, true}},
    {"size_t ulong uintptr_t ino_t pgoff_t aio_context_t vm_flags_t", {PD_C_LONG, 0, false}},
    {"ssize_t off_t", {PD_C_LONG, 0, true}},
    {"s8 int8_t", {PD_C_INTEGER, 1, true}},
    {"s16 int16_t", {PD_C_INTEGER, 2, true}},
    {"fl_owner_t cap_user_header_t cap_user_data_t sighandler_t initcall_t",
     {PD_C_POINTER, 0, false}},
    {"cpumask_t", {PD_C_MASK, 0, false}},
    {"struct union", {PD_C_STRUCT, 0, false}},
    {"void", {PD_C_VOID, 0, false}},
};

static pd_c_type find_typedef(pd_bytes name) {
    pd_scan_prefix(&name, "__");
    for (size_t i = 0; i < PD_COUNT(typedefs); i++) {
        if (pd_find_word(typedefs[i].names, name) >= 0) return typedefs[i].type;
    }
    return (pd_c_type){PD_C_UNKNOWN, 0, false};
}

enum { UNSIGNED, INT, CHAR, LONG, SHORT, SIGNED, CONST, VOLATILE, KEYWORD_COUNT };
static const char keywords[] = "unsigned int char long short signed const volatile";

static pd_c_type from_keywords(const bool *has, bool is_long_long) {
    bool is_signed = !has[UNSIGNED];
    if (has[CHAR] && !has[SIGNED] && !has[UNSIGNED]) return (pd_c_type){PD_C_CHAR, 1, false};
    if (has[CHAR]) return (pd_c_type){PD_C_INTEGER, 1, is_signed};
    if (has[SHORT]) return (pd_c_type){PD_C_INTEGER, 2, is_signed};
    if (is_long_long) return (pd_c_type){PD_C_INTEGER, 8, is_signed};
    if (has[LONG]) return (pd_c_type){PD_C_LONG, 0, is_signed};
    if (has[INT] || has[SIGNED] || has[UNSIGNED]) return (pd_c_type){PD_C_INTEGER, 4, is_signed};
    return (pd_c_type){PD_C_UNKNOWN, 0, false};
}

pd_c_type pd_c_type_parse(pd_bytes text) {
    text = pd_scan_until(&text, '[');
    if (text.size && memchr(text.data, '*', text.size)) return (pd_c_type){PD_C_POINTER, 0, false};
    bool has[KEYWORD_COUNT] = {0};
    bool is_long_long = false;
    for (pd_bytes word; (word = pd_scan_name(&text)).size;) {
        int keyword = pd_find_word(keywords, word);
        if (keyword < 0) return find_typedef(word);
        is_long_long |= keyword == LONG && has[LONG];
        has[keyword] = true;
    }
    return from_keywords(has, is_long_long);
}
