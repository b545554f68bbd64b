/* The numbers that JavaScript shares with the core. The build makes js/wasm/constants.ts of them.
 *
 * This file is compiled to assembly, and never linked. Each line below leaves a marked line there,
 * with the value that the compiler worked out for WebAssembly, which scripts/lib/constants.js picks
 * up. Linux makes its asm-offsets.h in the same way. */
#include "analysis/calls/tree_view.h"
#include "analysis/timeline/interval_track.h"
#include "eventheader/envelope.h"
#include "eventheader/types.h"
#include "machine/files/load.h"
#include "machine/files/search.h"
#include "model/clock.h"
#include "output/host/batch.h"
#include "output/host/flags.h"
#include "output/json/options.h"
#include "output/script/script.h"

#define QUOTED(...) #__VA_ARGS__
/* Starts an enum. esbuild replaces each use of a member with its number. */
#define ENUM(name) __asm__ volatile("->enum " #name)
/* Starts a plain object, for names that JavaScript lists or looks up. */
#define TABLE(name) __asm__ volatile("->table " #name)
#define MEMBER(name, value) __asm__ volatile("->member " #name " %0" : : "i"((long long)(value)))
/* Where a member of a struct is, in units of `unit` bytes. */
#define PLACE(name, type, member, unit) MEMBER(name, offsetof(type, member) / (unit))
/* An array of the string literals that a macro lists. */
#define TEXTS(name, ...) __asm__ volatile("->texts " #name " " QUOTED(__VA_ARGS__))

enum { BYTE = 1, WORD = sizeof(uint32_t), SLOT = sizeof(uint64_t) };

void pd_constants_of_tasks(void) {
    ENUM(Step);
    MEMBER(read, PD_STEP_READ);
    MEMBER(write, PD_STEP_WRITE);
    MEMBER(output, PD_STEP_OUTPUT);
    MEMBER(needSymbols, PD_STEP_NEED_SYMBOLS);
    MEMBER(stripe, PD_STEP_STRIPE);
    MEMBER(end, PD_STEP_END);
    MEMBER(failed, PD_STEP_FAILED);

    ENUM(Part);
    MEMBER(spill, PD_PART_SPILL);

    TABLE(QUERY_LISTS);
    MEMBER(name, PD_QUERY_NAME);
    MEMBER(comm, PD_QUERY_COMM);
    MEMBER(pid, PD_QUERY_PID);
    MEMBER(tid, PD_QUERY_TID);
    MEMBER(cpu, PD_QUERY_CPU);
}

void pd_constants_of_events(void) {
    ENUM(Kind);
    MEMBER(null, PD_KIND_NULL);
    MEMBER(bool, PD_KIND_BOOL);
    MEMBER(i32, PD_KIND_I32);
    MEMBER(u32, PD_KIND_U32);
    MEMBER(i64, PD_KIND_I64);
    MEMBER(u64, PD_KIND_U64);
    MEMBER(f32, PD_KIND_F32);
    MEMBER(f64, PD_KIND_F64);
    MEMBER(text, PD_KIND_TEXT);
    MEMBER(bytes, PD_KIND_BYTES);
    MEMBER(uuid, PD_KIND_UUID);
    MEMBER(ip, PD_KIND_IP);
    MEMBER(struct, PD_KIND_STRUCT);
    MEMBER(variant, PD_KIND_VARIANT);

    ENUM(Style);
    MEMBER(hex, PD_STYLE_HEX);

    /* What an event or a table has. */
    ENUM(Has);
    MEMBER(time, PD_HAS_TIME);
    MEMBER(cpu, PD_HAS_CPU);
    MEMBER(pid, PD_HAS_PID);
    MEMBER(tid, PD_HAS_TID);
    MEMBER(id, PD_HAS_ID);
    MEMBER(period, PD_HAS_PERIOD);
    MEMBER(ip, PD_HAS_IP);
    MEMBER(callchain, PD_HAS_CALLCHAIN);
    MEMBER(raw, PD_HAS_RAW);
    MEMBER(swapped, PD_IS_SWAPPED);
    MEMBER(head, PD_HAS_HEAD);
    MEMBER(parts, PD_HAS_PARTS);
    MEMBER(fault, PD_HAS_FAULT);
    MEMBER(details, PD_HAS_DETAILS);
    MEMBER(wideTid, PD_HAS_WIDE_TID);
    MEMBER(activity, PD_HAS_ACTIVITY);
    MEMBER(relatedActivity, PD_HAS_RELATED_ACTIVITY);

    ENUM(HeadingWord);
    PLACE(valuesSlot, pd_batch_heading, values_slot, WORD);
    PLACE(nameCount, pd_batch_heading, name_count, WORD);
    PLACE(hasNewShapes, pd_batch_heading, has_new_shapes, WORD);

    /* Where a row of a batch has its 64-bit values. */
    ENUM(Slot);
    MEMBER(firstRow, sizeof(pd_batch_heading) / SLOT);
    MEMBER(shortRecord, sizeof(pd_batch_row) / SLOT);
    PLACE(time, pd_batch_full_row, head.time, SLOT);
    PLACE(id, pd_batch_full_row, parts.id, SLOT);
    PLACE(period, pd_batch_full_row, head.period, SLOT);
    PLACE(tid, pd_batch_full_row, head.tid, SLOT);
    PLACE(ip, pd_batch_full_row, parts.ip, SLOT);
    MEMBER(record, sizeof(pd_batch_full_row) / SLOT);

    /* Where it has its 32-bit values. The high half of `flags` is the row's count of slots. */
    ENUM(Word);
    PLACE(flags, pd_batch_row, flags, WORD);
    PLACE(shape, pd_batch_row, shape, WORD);
    PLACE(comm, pd_batch_row, comm, WORD);
    PLACE(values, pd_batch_row, values, WORD);
    PLACE(tidLow, pd_batch_full_row, head.tid, WORD);
    PLACE(pid, pd_batch_full_row, head.pid, WORD);
    PLACE(cpu, pd_batch_full_row, head.cpu, WORD);
    PLACE(slotCount, pd_batch_full_row, parts.slot_count, WORD);
    PLACE(recordSize, pd_batch_full_row, parts.record_size, WORD);
    PLACE(rawStart, pd_batch_full_row, parts.raw_start, WORD);
    PLACE(rawSize, pd_batch_full_row, parts.raw_size, WORD);
    PLACE(chainLength, pd_batch_full_row, parts.chain_length, WORD);

    TEXTS(CLOCK_NAMES, PD_CLOCK_NAMES);
}

void pd_constants_of_eventheader(void) {
    ENUM(HeaderFlag);
    MEMBER(pointer64, PD_EVENTHEADER_POINTER64);
    MEMBER(littleEndian, PD_EVENTHEADER_LITTLE_ENDIAN);

    /* These two have LinuxTracepoints' names, which users see. */
    ENUM(Encoding);
    MEMBER(Struct, PD_ENCODING_STRUCT);
    MEMBER(Value8, PD_ENCODING_VALUE8);
    MEMBER(Value16, PD_ENCODING_VALUE16);
    MEMBER(Value32, PD_ENCODING_VALUE32);
    MEMBER(Value64, PD_ENCODING_VALUE64);
    MEMBER(Value128, PD_ENCODING_VALUE128);
    MEMBER(ZStringChar8, PD_ENCODING_TERMINATED8);
    MEMBER(ZStringChar16, PD_ENCODING_TERMINATED16);
    MEMBER(ZStringChar32, PD_ENCODING_TERMINATED32);
    MEMBER(StringLength16Char8, PD_ENCODING_COUNTED8);
    MEMBER(StringLength16Char16, PD_ENCODING_COUNTED16);
    MEMBER(StringLength16Char32, PD_ENCODING_COUNTED32);
    MEMBER(BinaryLength16Char8, PD_ENCODING_BINARY);

    ENUM(ValueFormat);
    MEMBER(Default, PD_FORMAT_DEFAULT);
    MEMBER(UnsignedInt, PD_FORMAT_UNSIGNED);
    MEMBER(SignedInt, PD_FORMAT_SIGNED);
    MEMBER(HexInt, PD_FORMAT_HEX);
    MEMBER(Errno, PD_FORMAT_ERRNO);
    MEMBER(Pid, PD_FORMAT_PID);
    MEMBER(Time, PD_FORMAT_TIME);
    MEMBER(Boolean, PD_FORMAT_BOOLEAN);
    MEMBER(Float, PD_FORMAT_FLOAT);
    MEMBER(HexBytes, PD_FORMAT_HEX_BYTES);
    MEMBER(String8, PD_FORMAT_LATIN1);
    MEMBER(StringUtf, PD_FORMAT_UTF);
    MEMBER(StringUtfBom, PD_FORMAT_UTF_BOM);
    MEMBER(StringXml, PD_FORMAT_XML);
    MEMBER(StringJson, PD_FORMAT_JSON);
    MEMBER(Uuid, PD_FORMAT_UUID);
    MEMBER(Port, PD_FORMAT_PORT);
    MEMBER(IPAddress, PD_FORMAT_IP);
    MEMBER(IPAddressObsolete, PD_FORMAT_IP_OBSOLETE);
}

void pd_constants_of_symbols(void) {
    ENUM(Place);
    MEMBER(namedByUser, PD_NAMED_BY_USER);
    MEMBER(inUserFolder, PD_IN_USER_FOLDER);
    MEMBER(foundOnHost, PD_FOUND_ON_HOST);

    ENUM(Purpose);
    MEMBER(now, PD_LOAD_NOW);
    MEMBER(afterSurvey, PD_LOAD_AFTER_SURVEY);
    MEMBER(buildId, PD_LOAD_BUILD_ID);

    ENUM(SearchAction);
    MEMBER(load, PD_SEARCH_LOAD);
    MEMBER(identify, PD_SEARCH_IDENTIFY);
    MEMBER(list, PD_SEARCH_LIST);
    MEMBER(loadVdso, PD_SEARCH_LOAD_VDSO);
    MEMBER(fetch, PD_SEARCH_FETCH);
    MEMBER(over, PD_SEARCH_OVER);
    MEMBER(outOfMemory, PD_SEARCH_OUT_OF_MEMORY);
}

void pd_constants_of_analyses(void) {
    ENUM(TreeBits);
    MEMBER(profilesOnly, PD_TREES_PROFILES_ONLY);
    MEMBER(byComm, PD_TREES_BY_COMM);
    MEMBER(byName, PD_TREES_BY_NAME);
    MEMBER(byKind, PD_TREES_BY_KIND);
    MEMBER(byFrame, PD_TREES_BY_FRAME);
    MEMBER(withInlines, PD_TREES_WITH_INLINES);
    MEMBER(withLines, PD_TREES_WITH_LINES);
    MEMBER(withThreads, PD_TREES_WITH_THREADS);
    MEMBER(withSequence, PD_TREES_WITH_SEQUENCE);

    ENUM(ViewBits);
    MEMBER(inverted, PD_VIEW_INVERTED);
    MEMBER(bySamples, PD_VIEW_BY_SAMPLES);
    MEMBER(byTotal, PD_VIEW_BY_TOTAL);
    MEMBER(noThreads, PD_VIEW_NO_THREADS);
    MEMBER(unmerged, PD_VIEW_UNMERGED);

    ENUM(NodeKind);
    MEMBER(anyCall, PD_ANY_CALL);
    MEMBER(inlinedCall, PD_INLINED_CALL);
    MEMBER(realCall, PD_REAL_CALL);
    MEMBER(thread, PD_THREAD_NODE);

    TABLE(TRANSFORM_KINDS);
    MEMBER(keep, PD_TRANSFORM_KEEP);
    MEMBER(focus, PD_TRANSFORM_FOCUS);
    MEMBER(prune, PD_TRANSFORM_PRUNE);
    MEMBER(drop, PD_TRANSFORM_DROP);
    MEMBER(merge, PD_TRANSFORM_MERGE);
    MEMBER(collapse, PD_TRANSFORM_COLLAPSE);

    ENUM(StackWord);
    PLACE(samples, pd_listed_stack, samples, WORD);
    PLACE(period, pd_listed_stack, period, WORD);
    PLACE(start, pd_listed_stack, start, WORD);
    PLACE(length, pd_listed_stack, length, WORD);
    MEMBER(end, sizeof(pd_listed_stack) / WORD);

    ENUM(NodeSlot);
    PLACE(selfSamples, pd_merged_node, self_samples, SLOT);
    PLACE(selfPeriod, pd_merged_node, self_period, SLOT);
    PLACE(totalSamples, pd_merged_node, total_samples, SLOT);
    PLACE(totalPeriod, pd_merged_node, total_period, SLOT);
    MEMBER(end, sizeof(pd_merged_node) / SLOT);

    ENUM(NodeWord);
    PLACE(function, pd_merged_node, function, WORD);
    PLACE(parent, pd_merged_node, parent, WORD);
    PLACE(depth, pd_merged_node, depth, WORD);
    PLACE(isInline, pd_merged_node, is_inline, WORD);
    MEMBER(end, sizeof(pd_merged_node) / WORD);

    ENUM(FrameByte);
    PLACE(address, pd_frame_row, address, BYTE);
    PLACE(binaryOffset, pd_frame_row, binary_offset, BYTE);
    PLACE(symbolOffset, pd_frame_row, symbol_offset, BYTE);
    PLACE(function, pd_frame_row, function, BYTE);
    PLACE(line, pd_frame_row, line_number, BYTE);
    PLACE(file, pd_frame_row, file, BYTE);
    PLACE(hasAddress, pd_frame_row, has_address, BYTE);
    PLACE(isInline, pd_frame_row, is_inline, BYTE);
    MEMBER(end, sizeof(pd_frame_row));

    ENUM(SliceWord);
    PLACE(left, pd_slice, left, WORD);
    PLACE(right, pd_slice, right, WORD);
    PLACE(label, pd_slice, label, WORD);
    PLACE(count, pd_slice, count, WORD);
    PLACE(fill, pd_slice, fill, WORD);
    MEMBER(end, sizeof(pd_slice) / WORD);
}

void pd_constants_of_outputs(void) {
    /* The names in these four tables are those that users give. */
    TABLE(JSON_META);
    MEMBER(N, PD_META_N);
    MEMBER(Time, PD_META_TIME);
    MEMBER(Cpu, PD_META_CPU);
    MEMBER(Pid, PD_META_PID);
    MEMBER(Tid, PD_META_TID);
    MEMBER(Id, PD_META_ID);
    MEMBER(Version, PD_META_VERSION);
    MEMBER(Level, PD_META_LEVEL);
    MEMBER(Keyword, PD_META_KEYWORD);
    MEMBER(Opcode, PD_META_OPCODE);
    MEMBER(Tag, PD_META_TAG);
    MEMBER(Activity, PD_META_ACTIVITY);
    MEMBER(RelatedActivity, PD_META_RELATED_ACTIVITY);
    MEMBER(Comm, PD_META_COMM);
    MEMBER(Ip, PD_META_IP);
    MEMBER(Period, PD_META_PERIOD);
    MEMBER(Callchain, PD_META_CALLCHAIN);
    MEMBER(Provider, PD_META_PROVIDER);
    MEMBER(Event, PD_META_EVENT);
    MEMBER(Options, PD_META_OPTIONS);
    MEMBER(Flags, PD_META_FLAGS);
    MEMBER(Common, PD_META_COMMON);
    MEMBER(Details, PD_META_DETAILS);
    MEMBER(Raw, PD_META_RAW);

    TABLE(JSON_STYLES);
    MEMBER(FieldTag, PD_JSON_FIELD_TAG);
    MEMBER(FloatNonFiniteAsString, PD_JSON_NON_FINITE_AS_STRING);
    MEMBER(IntHexAsString, PD_JSON_HEX_AS_STRING);
    MEMBER(BoolOutOfRangeAsString, PD_JSON_ODD_BOOL_AS_STRING);
    MEMBER(UnixTimeWithinRangeAsString, PD_JSON_TIME_IN_RANGE_AS_STRING);
    MEMBER(UnixTimeOutOfRangeAsString, PD_JSON_TIME_OUT_OF_RANGE_AS_STRING);
    MEMBER(ErrnoKnownAsString, PD_JSON_KNOWN_ERRNO_AS_STRING);
    MEMBER(ErrnoUnknownAsString, PD_JSON_UNKNOWN_ERRNO_AS_STRING);
    MEMBER(Space, PD_JSON_SPACE);
    MEMBER(Int64AsString, PD_JSON_INT64_AS_STRING);
    MEMBER(UnsafeIntAsString, PD_JSON_UNSAFE_INT_AS_STRING);

    TABLE(SCRIPT_FIELDS);
    MEMBER(comm, PD_SCRIPT_COMM);
    MEMBER(pid, PD_SCRIPT_PID);
    MEMBER(tid, PD_SCRIPT_TID);
    MEMBER(cpu, PD_SCRIPT_CPU);
    MEMBER(misc, PD_SCRIPT_MISC);
    MEMBER(tod, PD_SCRIPT_TOD);
    MEMBER(time, PD_SCRIPT_TIME);
    MEMBER(period, PD_SCRIPT_PERIOD);
    MEMBER(event, PD_SCRIPT_EVENT);
    MEMBER(trace, PD_SCRIPT_TRACE);
    MEMBER(ip, PD_SCRIPT_IP);
    MEMBER(sym, PD_SCRIPT_SYM);
    MEMBER(symoff, PD_SCRIPT_SYMOFF);
    MEMBER(dso, PD_SCRIPT_DSO);
    MEMBER(dsoff, PD_SCRIPT_DSOFF);
    MEMBER(srcline, PD_SCRIPT_SRCLINE);
    MEMBER(addr, PD_SCRIPT_ADDR);
    MEMBER(data_src, PD_SCRIPT_DATA_SRC);
    MEMBER(weight, PD_SCRIPT_WEIGHT);
    MEMBER(ins_lat, PD_SCRIPT_INS_LAT);
    MEMBER(retire_lat, PD_SCRIPT_RETIRE_LAT);
    MEMBER(cgroup, PD_SCRIPT_CGROUP);
    MEMBER(iregs, PD_SCRIPT_IREGS);
    MEMBER(uregs, PD_SCRIPT_UREGS);
    MEMBER(brstack, PD_SCRIPT_BRSTACK);
    MEMBER(brstacksym, PD_SCRIPT_BRSTACKSYM);
    MEMBER(phys_addr, PD_SCRIPT_PHYS_ADDR);
    MEMBER(data_page_size, PD_SCRIPT_DATA_PAGE_SIZE);
    MEMBER(code_page_size, PD_SCRIPT_CODE_PAGE_SIZE);

    TABLE(SCRIPT_SWITCHES);
    MEMBER(ns, PD_SCRIPT_NANOSECONDS);
    MEMBER(hideCallGraph, PD_SCRIPT_HIDE_CALL_GRAPH);
    MEMBER(reltime, PD_SCRIPT_RELATIVE_TIME);
    MEMBER(deltatime, PD_SCRIPT_DELTA_TIME);
    MEMBER(showTaskEvents, PD_SCRIPT_SHOW_TASKS);
    MEMBER(showMmapEvents, PD_SCRIPT_SHOW_MMAPS);
    MEMBER(showSwitchEvents, PD_SCRIPT_SHOW_SWITCHES);
    MEMBER(showLostEvents, PD_SCRIPT_SHOW_LOST);
    MEMBER(showNamespaceEvents, PD_SCRIPT_SHOW_NAMESPACES);
    MEMBER(showCgroupEvents, PD_SCRIPT_SHOW_CGROUPS);
    MEMBER(fullSourcePath, PD_SCRIPT_FULL_SOURCE_PATH);

    ENUM(ScriptBits);
    MEMBER(inlines, PD_SCRIPT_INLINES);
    MEMBER(mangled, PD_SCRIPT_MANGLED);

    ENUM(JsonDefault);
    MEMBER(meta, PD_META_DEFAULT);
    MEMBER(json, PD_JSON_DEFAULT);

    /* The types of event for which `-F` chooses fields apart. */
    TABLE(SCRIPT_GROUPS);
    MEMBER(hw, PD_TYPE_HARDWARE);
    MEMBER(sw, PD_TYPE_SOFTWARE);
    MEMBER(trace, PD_TYPE_TRACEPOINT);
    MEMBER(raw, PD_TYPE_RAW);
    MEMBER(break, PD_TYPE_BREAKPOINT);

    ENUM(ScriptGroups);
    MEMBER(count, PD_SCRIPT_GROUP_COUNT);
}
