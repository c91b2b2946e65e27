package io.bdrproxy.replicator.value;

import java.time.LocalDate;

/**
 * Dates and times between a row image and text. Only TIMESTAMP meets a calendar, so zero and invalid dates pass. A
 * "packed" value is the servers' own: the fields in the upper bits, and microseconds in the lowest 24.
 */
final class Temporals {
    private static final int[] MICROS_IN_UNIT = {1_000_000, 100_000, 10_000, 1_000, 100, 10, 1};
    private static final long DATETIME_OFFSET = 0x80_0000_0000L;
    private static final long TIME_OFFSET = 0x80_0000L;
    private static final int DAY = 86_400;
    private static final int LAST_YEAR = 9999;
    private static final int LAST_HOUR = 838;

    private Temporals() {}

    static void decode(Cursor in, Kind kind, int scale, Buffer out) {
        int width = (scale + 1) / 2;
        int unit = MICROS_IN_UNIT[2 * width];
        switch (kind) {
            case DATE -> {
                long date = in.littleEndian(3);
                date(date >> 9, date >> 5 & 15, date & 31, out);
            }
            case TIME -> {
                long time = in.bigEndian(3 + width) - (TIME_OFFSET << (8 * width));
                long size = Math.abs(time);
                long packed = ((size >> (8 * width)) << 24) + (size & ((1L << (8 * width)) - 1)) * unit;
                time(time < 0 ? -packed : packed, scale, out);
            }
            case DATETIME ->
                dateTime(((in.bigEndian(5) - DATETIME_OFFSET) << 24) + in.bigEndian(width) * unit, scale, out);
            default -> {
                long seconds = in.bigEndian(4);
                long micros = in.bigEndian(width) * unit;
                if (seconds == 0 && micros == 0) {
                    date(0, 0, 0, out);
                } else {
                    LocalDate day = LocalDate.ofEpochDay(seconds / DAY);
                    date(day.getYear(), day.getMonthValue(), day.getDayOfMonth(), out);
                }
                clock(seconds % DAY / 3600, seconds / 60 % 60, seconds % 60, micros, scale, out.add(' '));
            }
        }
    }

    static void date(long packed, Buffer out) {
        long months = packed >> 46;
        date(months / 13, months % 13, packed >> 41 & 31, out);
    }

    static void dateTime(long packed, int scale, Buffer out) {
        date(packed, out);
        time(packed & ((1L << 41) - 1), scale, out.add(' '));
    }

    static void time(long packed, int scale, Buffer out) {
        long size = Math.abs(packed);
        clock(size >> 36, size >> 30 & 63, size >> 24 & 63, size & 0xFF_FFFF, scale, packed < 0 ? out.add('-') : out);
    }

    private static void date(long year, long month, long day, Buffer out) {
        Cursor.require(year >= 0 && year <= LAST_YEAR && month >= 0, "a date is out of range");
        out.digits(year, 4).add('-').digits(month, 2).add('-').digits(day, 2);
    }

    private static void clock(long hour, long minute, long second, long micros, int scale, Buffer out) {
        Cursor.require(hour >= 0 && hour <= LAST_HOUR && micros < MICROS_IN_UNIT[0], "a time is out of range");
        out.digits(hour, 2).add(':').digits(minute, 2).add(':').digits(second, 2);
        if (scale > 0) {
            out.add('.').digits(micros / MICROS_IN_UNIT[scale], scale);
        }
    }

    /** The text has exactly {@code scale} decimals. */
    static void encode(byte[] text, Kind kind, int scale, Buffer out) {
        if (kind == Kind.DATE) {
            out.littleEndian(
                    Buffer.parse(text, 0, 4) << 9 | Buffer.parse(text, 5, 7) << 5 | Buffer.parse(text, 8, 10), 3);
            return;
        }
        int width = (scale + 1) / 2;
        int end = text.length - (scale == 0 ? 0 : scale + 1);
        long fraction = Buffer.parse(text, text.length - scale, text.length) * (scale % 2 == 0 ? 1 : 10);
        boolean negative = text[0] == '-';
        long hour = Buffer.parse(text, kind != Kind.TIME ? 11 : negative ? 1 : 0, end - 6);
        long minute = Buffer.parse(text, end - 5, end - 3);
        long second = Buffer.parse(text, end - 2, end);
        long clock = hour << 12 | minute << 6 | second;
        if (kind == Kind.TIME) {
            long size = (clock << (8 * width)) | fraction;
            out.bigEndian((TIME_OFFSET << (8 * width)) + (negative ? -size : size), 3 + width);
            return;
        }
        int year = (int) Buffer.parse(text, 0, 4);
        int month = (int) Buffer.parse(text, 5, 7);
        int day = (int) Buffer.parse(text, 8, 10);
        if (kind == Kind.DATETIME) {
            out.bigEndian(DATETIME_OFFSET + ((year * 13L + month) << 22 | (long) day << 17 | clock), 5);
        } else {
            out.bigEndian(
                    year == 0
                            ? 0
                            : LocalDate.of(year, month, day).toEpochDay() * DAY + hour * 3600 + minute * 60 + second,
                    4);
        }
        out.bigEndian(fraction, width);
    }
}
