package io.bdrproxy.policy.lex;

import java.util.Arrays;

/** A stretch of SQL as the client sent it, with the dialect in which to read it. Nobody changes the bytes. */
public final class Sql {
    final byte[] bytes;
    final boolean startsInComment;
    private final int start;
    private final int end;
    private final Dialect dialect;

    public Sql(byte[] bytes, int start, int end, Dialect dialect) {
        this(bytes, start, end, dialect, false);
    }

    Sql(byte[] bytes, int start, int end, Dialect dialect, boolean startsInComment) {
        this.startsInComment = startsInComment;
        this.bytes = bytes;
        this.start = start;
        this.end = end;
        this.dialect = dialect;
    }

    public static Sql of(String text, Dialect dialect) {
        byte[] bytes = text.getBytes(dialect.characterSet().java());
        return new Sql(bytes, 0, bytes.length, dialect);
    }

    public int start() {
        return start;
    }

    public int end() {
        return end;
    }

    public Dialect dialect() {
        return dialect;
    }

    /** Another stretch of the same bytes; offsets are those of {@link Token}. */
    public Sql slice(int from, int to) {
        return new Sql(bytes, from, to, dialect);
    }

    /** The same text, cut short. */
    public Sql upTo(int offset) {
        return new Sql(bytes, start, offset, dialect, startsInComment);
    }

    public Sql in(Dialect other) {
        return new Sql(bytes, start, end, other, startsInComment);
    }

    public Tokens tokens() {
        return new Tokens(this);
    }

    public byte[] toBytes() {
        return Arrays.copyOfRange(bytes, start, end);
    }

    public String text() {
        return new String(bytes, start, end - start, dialect.characterSet().java());
    }
}
