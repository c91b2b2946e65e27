package io.bdrproxy.replicator.value;

import java.util.UUID;

/** The reverse of {@link Decoder}: types as a table map has them, and values as a row image has them. */
public final class Encoder {
    private Encoder() {}

    /** Writes a type's code and its details, which a table map keeps apart. */
    public static void type(Type type, Buffer codes, Buffer details) {
        int size = (int) type.size();
        codes.add(code(type));
        switch (type.kind()) {
            case INTEGER, YEAR, DATE -> {}
            case DECIMAL -> details.add(size).add(type.scale());
            case FLOAT -> details.add(4);
            case DOUBLE -> details.add(8);
            case BIT -> details.add(size % 8).add(size / 8);
            case TIME, DATETIME, TIMESTAMP -> details.add(type.scale());
            case CHAR, BINARY, INET4, INET6, UUID ->
                details.add(TypeCode.STRING ^ (size & 0x300) >> 4).add(size);
            case ENUM -> details.add(TypeCode.ENUM).add(type.width());
            case SET -> details.add(TypeCode.SET).add(type.width());
            case VARCHAR, VARBINARY -> details.littleEndian(size + (type.compressed() ? 1L : 0), 2);
            case TEXT, BLOB, JSON, GEOMETRY, VECTOR -> details.add(type.width());
        }
    }

    private static int code(Type type) {
        return switch (type.kind()) {
            case INTEGER ->
                switch ((int) type.size()) {
                    case 1 -> TypeCode.TINY;
                    case 2 -> TypeCode.SHORT;
                    case 3 -> TypeCode.INT24;
                    case 4 -> TypeCode.LONG;
                    default -> TypeCode.LONGLONG;
                };
            case DECIMAL -> TypeCode.DECIMAL;
            case FLOAT -> TypeCode.FLOAT;
            case DOUBLE -> TypeCode.DOUBLE;
            case BIT -> TypeCode.BIT;
            case YEAR -> TypeCode.YEAR;
            case DATE -> TypeCode.DATE;
            case TIME -> TypeCode.TIME;
            case DATETIME -> TypeCode.DATETIME;
            case TIMESTAMP -> TypeCode.TIMESTAMP;
            case CHAR, BINARY, INET4, INET6, UUID, ENUM, SET -> TypeCode.STRING;
            case VARCHAR, VARBINARY -> type.compressed() ? TypeCode.COMPRESSED_VARCHAR : TypeCode.VARCHAR;
            case TEXT, BLOB -> type.compressed() ? TypeCode.COMPRESSED_BLOB : TypeCode.BLOB;
            case JSON -> TypeCode.JSON;
            case GEOMETRY -> TypeCode.GEOMETRY;
            case VECTOR -> TypeCode.VECTOR;
        };
    }

    public static void value(Type type, byte[] value, Buffer out) {
        switch (type.kind()) {
            case INTEGER -> out.littleEndian(Buffer.parse(value), (int) type.size());
            case DECIMAL -> Decimals.encode(value, (int) type.size(), type.scale(), out);
            case FLOAT -> out.littleEndian(Float.floatToRawIntBits((float) Doubles.parse(value)), 4);
            case DOUBLE -> out.littleEndian(Double.doubleToRawLongBits(Doubles.parse(value)), 8);
            case BIT -> out.add(value);
            case YEAR -> out.add((int) Math.max(0, Buffer.parse(value) - 1900));
            case DATE, TIME, DATETIME, TIMESTAMP -> Temporals.encode(value, type.kind(), type.scale(), out);
            case ENUM, SET -> out.littleEndian(Buffer.parse(value), type.width());
            case JSON -> string(type, Json.binary(value), out);
            case CHAR, VARCHAR, TEXT, BINARY, VARBINARY, BLOB, GEOMETRY, VECTOR, INET4, INET6, UUID ->
                string(type, value, out);
        }
    }

    private static void string(Type type, byte[] value, Buffer out) {
        // A compressed column takes a value as it is after a zero.
        int header = type.compressed() && value.length > 0 ? 1 : 0;
        out.littleEndian((long) value.length + header, type.width())
                .repeat(0, header)
                .add(value);
    }
}
