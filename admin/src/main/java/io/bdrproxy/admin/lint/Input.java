package io.bdrproxy.admin.lint;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;

/** A stream of bytes with a look-ahead and a line number, in a buffer of fixed size. */
final class Input {
    static final int END = -1;
    static final int MAX_LOOK_AHEAD = 8192;

    private final InputStream stream;
    private final byte[] buffer = new byte[1 << 16];
    private int position;
    private int limit;
    private boolean ended;
    private long line = 1;

    Input(InputStream stream) {
        this.stream = stream;
    }

    long line() {
        return line;
    }

    int peek(int distance) throws IOException {
        return position + distance < limit || fill(distance) ? buffer[position + distance] & 0xFF : END;
    }

    int take() throws IOException {
        int taken = peek(0);
        position += taken == END ? 0 : 1;
        line += taken == '\n' || (taken == '\r' && peek(0) != '\n') ? 1 : 0;
        return taken;
    }

    void skip(int count) throws IOException {
        for (int i = 0; i < count; i++) {
            take();
        }
    }

    /** Whether this text comes next. Its letters are in upper case, and match either. */
    boolean at(String text) throws IOException {
        for (int i = 0; i < text.length(); i++) {
            int next = peek(i);
            if ((next >= 'a' && next <= 'z' ? next - ' ' : next) != text.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    /** Takes the rest of the line but not its end, and returns as much of it as any directive needs. */
    String restOfLine() throws IOException {
        var text = new ByteArrayOutputStream();
        while (peek(0) != '\n' && peek(0) != '\r' && peek(0) != END) {
            int taken = take();
            if (text.size() < MAX_LOOK_AHEAD) {
                text.write(taken);
            }
        }
        return text.toString(UTF_8);
    }

    /** Passes the bytes before the next that is marked, which the ends of lines must be, and hands them to the text. */
    void passUntil(boolean[] marked, StatementText text) throws IOException {
        while (position < limit || fill(0)) {
            byte[] bytes = buffer;
            int end = limit;
            int stop = position;
            while (stop < end && !marked[bytes[stop] & 0xFF]) {
                stop++;
            }
            text.append(bytes, position, stop);
            position = stop;
            if (stop < end) {
                return;
            }
        }
    }

    private boolean fill(int distance) throws IOException {
        System.arraycopy(buffer, position, buffer, 0, limit - position);
        limit -= position;
        position = 0;
        while (!ended && limit <= distance) {
            int read = stream.read(buffer, limit, buffer.length - limit);
            ended = read < 0;
            limit += Math.max(read, 0);
        }
        return distance < limit;
    }
}
