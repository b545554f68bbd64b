/* The reader against a plain sort, on made-up recordings of few and of many CPUs. */
#include "check.h"
#include "perf/abi.h"
#include "support/host.h"

enum { THREADS = 2000, RUN_LENGTH = 100, ROUND_TIME = 50000 };

typedef struct {
    uint64_t time;
    uint64_t serial; /* Its place in the file, which it carries as its period. */
    int32_t tid;
    int32_t cpu;
} sample;

typedef struct {
    uint32_t cpus;
    uint32_t samples_per_buffer;
    uint32_t payload_size;
    bool has_rounds;
} recipe;

typedef struct {
    pd_buffer bytes;
    PD_ARRAY(sample) samples;
} recording;

static uint32_t draw(uint64_t *seed, uint32_t below) {
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(*seed >> 33) % below;
}

static uint64_t pair(uint32_t low, uint32_t high) {
    return (uint64_t)high << 32 | low;
}

static uint64_t header(uint32_t type, uint32_t size) {
    return pair(type, size << 16);
}

#define ADD_WORDS(buffer, ...)                                                                     \
    pd_buffer_add(buffer, (uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__}))

static void add_sample(recording *made, sample added, uint32_t payload_size) {
    CHECK(pd_array_push(&made->samples, added));
    ADD_WORDS(&made->bytes, header(PD_RECORD_SAMPLE, 52 + payload_size), 0x1000,
              pair(1, (uint32_t)added.tid), added.time, (uint64_t)added.cpu, added.serial);
    pd_buffer_add(&made->bytes, &payload_size, sizeof payload_size);
    pd_buffer_fill(&made->bytes, (uint8_t)added.serial, payload_size);
}

/* Each round's times reach into the next, many are equal, and some go back within a buffer. A
 * thread's name is its id's last digit. */
static recording record(recipe how, uint64_t seed) {
    recording made = {0};
    pd_buffer_add_text(&made.bytes, "PERFILE2");
    uint64_t parts = PD_SAMPLE_IP | PD_SAMPLE_TID | PD_SAMPLE_TIME | PD_SAMPLE_CPU |
                     PD_SAMPLE_PERIOD | PD_SAMPLE_RAW;
    ADD_WORDS(&made.bytes, 16, header(PD_RECORD_HEADER_ATTR, 72), pair(PD_TYPE_SOFTWARE, 64), 0, 1,
              parts, 0, 0, 0, 0);
    for (uint32_t tid = 1; tid <= THREADS; tid++)
        ADD_WORDS(&made.bytes, header(PD_RECORD_COMM, 24), pair(1, tid), '0' + tid % 10);
    for (uint32_t round = 1; round <= 3; round++) {
        for (uint32_t cpu = 0; cpu < how.cpus; cpu++) {
            uint32_t count = 1 + draw(&seed, 2 * how.samples_per_buffer);
            for (uint32_t i = 0; i < count; i++) {
                uint64_t time =
                    (uint64_t)round * ROUND_TIME + (uint64_t)i * ROUND_TIME * 3 / 2 / count;
                time -= draw(&seed, 500) ? 0 : draw(&seed, 1000);
                int32_t tid = 1 + (int32_t)(draw(&seed, 8) ? cpu : draw(&seed, THREADS));
                sample next = {time / 8 * 8, made.samples.count, tid, (int32_t)cpu};
                add_sample(&made, next, how.payload_size);
            }
        }
        if (how.has_rounds) ADD_WORDS(&made.bytes, header(PD_RECORD_FINISHED_ROUND, 8));
    }
    CHECK(!made.bytes.failed);
    return made;
}

static int by_time(const void *left, const void *right) {
    const sample *a = left;
    const sample *b = right;
    if (a->time != b->time) return a->time < b->time ? -1 : 1;
    return a->serial < b->serial ? -1 : 1;
}

static void check_event(const pd_event *event, const sample *want, bool is_outline) {
    CHECK_EQ(event->period, want->serial);
    CHECK_EQ(event->time, want->time);
    CHECK_EQ(event->tid, want->tid);
    CHECK_EQ(event->cpu, want->cpu);
    CHECK(event->comm && event->comm->text.data[0] == '0' + want->tid % 10);
    CHECK_EQ(event->record.size == 0, is_outline);
    if (!is_outline) CHECK_EQ(event->raw.data[event->raw.size - 1], (uint8_t)want->serial);
}

/* A pass that takes a sample's stripe from `stripes` if it passes over some, and else fills it. */
typedef struct {
    pd_task task;
    pd_reader *reader;
    const recording *made;
    uint32_t *stripes;
    bool is_outlined;
    bool skips_odd_stripes;
    size_t next;
} pass;

static void skip_samples(pass *self) {
    size_t count = self->made->samples.count;
    while (self->skips_odd_stripes && self->next < count && self->stripes[self->next] % 2)
        self->next++;
}

static pd_step step_pass(pd_task *task) {
    pass *self = (pass *)task;
    pd_reader *reader = self->reader;
    pd_event events[RUN_LENGTH];
    pd_step step = PD_STEP_CONTINUE;
    while (step == PD_STEP_CONTINUE) {
        size_t count = 0;
        reader->stripe_size = 1 << 20;
        if (self->skips_odd_stripes) reader->first_wanted_stripe = (reader->stripe + 1) / 2 * 2;
        step = reader->next(reader, events, RUN_LENGTH, &count);
        for (size_t i = 0; i < count; i++, self->next++) {
            skip_samples(self);
            CHECK(self->next < self->made->samples.count);
            check_event(&events[i], &self->made->samples.items[self->next], self->is_outlined);
            if (self->skips_odd_stripes) CHECK_EQ(reader->stripe, self->stripes[self->next]);
            self->stripes[self->next] = reader->stripe;
        }
    }
    return step;
}

static void free_pass(pd_task *task) {
    ((pass *)task)->reader->free(((pass *)task)->reader);
}

static void check_passes(host *source, const recording *made, bool file_order) {
    uint32_t *stripes = calloc(made->samples.count, sizeof *stripes);
    CHECK(stripes);
    for (int kind = 0; kind < 3; kind++) {
        pd_warnings warnings = {0};
        pass self = {.task = {.step = step_pass, .free = free_pass},
                     .made = made,
                     .stripes = stripes,
                     .is_outlined = kind == 0,
                     .skips_odd_stripes = kind == 2};
        pd_read_options options = {.file_order = file_order, .ignores_payload = self.is_outlined};
        self.reader = source->trace->format->new_reader(source->trace, options);
        CHECK(self.reader);
        self.reader->task = &self.task;
        self.reader->warnings = &warnings;
        CHECK(host_run(source, &self.task, NULL));
        skip_samples(&self);
        CHECK_EQ(self.next, made->samples.count);
        CHECK_EQ(warnings.count, 0);
    }
    CHECK(stripes[made->samples.count - 1] > 2);
    free(stripes);
}

int main(void) {
    static const recipe recipes[] = {
        {1, 40000, 12, true}, {4, 8000, 44, true},   {5, 6000, 44, false},
        {700, 40, 12, true},  {200, 150, 300, true}, {3, 100, 8196, true},
    };
    for (size_t i = 0; i < PD_COUNT(recipes); i++) {
        recording made = record(recipes[i], i + 1);
        host source = {.parts = {pd_buffer_bytes(&made.bytes)}, .part_count = 1};
        CHECK(host_open(&source));
        source.trace->is_quick_to_read = true;
        check_passes(&source, &made, true);
        qsort(made.samples.items, made.samples.count, sizeof(sample), by_time);
        check_passes(&source, &made, false);
        host_close(&source);
        pd_buffer_free(&made.bytes);
        pd_array_free(&made.samples);
    }
    return 0;
}
