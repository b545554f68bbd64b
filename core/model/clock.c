#include "model/clock.h"

#include "base/digits.h"

pd_timespec pd_clock_offset(const pd_clock *clock) {
    pd_timespec zero = {0};
    if (!clock->has_offset) return zero;
    pd_timespec reading = pd_timespec_add(zero, clock->clock_reading);
    pd_timespec negated = {-reading.seconds - 1, PD_NANOSECONDS_PER_SECOND - reading.nanoseconds};
    return pd_timespec_add(negated, clock->wall_reading);
}

static uint8_t *write_part(uint8_t *at, char separator, uint32_t value) {
    at[0] = (uint8_t)separator;
    at[1] = (uint8_t)('0' + value / 10);
    at[2] = (uint8_t)('0' + value % 10);
    return at + 3;
}

uint8_t *pd_write_iso_seconds(uint8_t *at, int64_t seconds) {
    enum { DAY = 86400, DAYS_TO_1970 = 719468, DAYS_IN_400_YEARS = 146097, DAYS_IN_4_YEARS = 1461 };
    /* Years are counted from March of year 0, which puts each leap day at the end of one. */
    uint64_t elapsed = (uint64_t)(seconds + (int64_t)DAYS_TO_1970 * DAY);
    uint32_t day_quarters = 4 * (uint32_t)(elapsed / DAY) + 3;
    uint32_t in_century = day_quarters % DAYS_IN_400_YEARS | 3;
    uint32_t year = day_quarters / DAYS_IN_400_YEARS * 100 + in_century / DAYS_IN_4_YEARS;
    /* Any five months from March on have 153 days. */
    uint32_t day_fifths = in_century % DAYS_IN_4_YEARS / 4 * 5 + 2;
    uint32_t month = day_fifths / 153 + 3;
    uint32_t second = (uint32_t)(elapsed % DAY);

    at = pd_write_zero_padded(at, year + (month > 12), 4);
    at = write_part(at, '-', month > 12 ? month - 12 : month);
    at = write_part(at, '-', day_fifths % 153 / 5 + 1);
    at = write_part(at, 'T', second / 3600);
    at = write_part(at, ':', second / 60 % 60);
    return write_part(at, ':', second % 60);
}

uint8_t *pd_write_iso_time(uint8_t *at, pd_timespec time) {
    at = pd_write_iso_seconds(at, time.seconds);
    *at++ = '.';
    at = pd_write_zero_padded(at, time.nanoseconds, 9);
    *at++ = 'Z';
    return at;
}
