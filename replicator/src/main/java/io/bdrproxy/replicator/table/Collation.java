package io.bdrproxy.replicator.table;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.value.Buffer;
import io.bdrproxy.replicator.value.CharacterSet;
import io.bdrproxy.replicator.write.Pipe;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Weights of text under one collation: equal exactly where the server calls the texts equal. */
final class Collation {
    private static final int VALUES_A_QUERY = 500;
    private static final int BYTES_A_QUERY = 16 << 10;
    private static final int FIRST_PRINTABLE = ' ';
    private static final int LAST_PRINTABLE = '~';

    private final Pipe pipe;
    private final CharacterSet set;
    private final String name;
    private final boolean pads;

    /** Each level is padded by itself, so a PAD collation's are asked for apart. Only MariaDB has such collations. */
    private final List<String> levels;

    private final List<byte[]> spaces = new ArrayList<>();

    /** By character, or empty if a text's weights are not just those of its characters in a row. */
    private final List<byte[]> ascii;

    Collation(Pipe pipe, CharacterSet set, String name) throws SQLException {
        this.pipe = pipe;
        this.set = set;
        this.name = ObjectName.quote(name);
        pads = holds(constant("a") + " = " + constant("a "));
        boolean layered = pads
                && (name.contains("_uca1400_") || name.endsWith("_w2"))
                && holds("WEIGHT_STRING(" + constant("a") + " LEVEL 1) <> WEIGHT_STRING(" + constant("a") + ")");
        levels = layered ? List.of(" LEVEL 1", " LEVEL 2", " LEVEL 3") : List.of("");
        for (String level : levels) {
            spaces.add(requireNonNull(pipe.ask("SELECT WEIGHT_STRING(" + constant(" ") + level + ")")
                    .getFirst()
                    .get(0)));
        }
        ascii = set.extendsAscii() && !layered ? probe() : List.of();
    }

    private String constant(String text) {
        return "CONVERT('" + text + "' USING " + set + ") COLLATE " + name;
    }

    private boolean holds(String condition) throws SQLException {
        return !pipe.ask("SELECT 1 FROM DUAL WHERE " + condition).isEmpty();
    }

    /** A text with every pair of characters in it shows any contraction, such as Czech "ch". */
    private List<byte[]> probe() throws SQLException {
        List<byte[]> characters = IntStream.rangeClosed(FIRST_PRINTABLE, LAST_PRINTABLE)
                .mapToObj(code -> new byte[] {(byte) code})
                .toList();
        List<byte[]> each = ask(characters, "%s");
        List<byte[]> texts = new ArrayList<>();
        var expected = new Buffer();
        for (int first = 0; first < each.size(); first++) {
            var text = new Buffer();
            for (int second = 0; second < each.size(); second++) {
                text.add(characters.get(first)).add(characters.get(second));
                expected.add(each.get(first)).add(each.get(second));
            }
            texts.add(text.take());
        }
        var actual = new Buffer();
        ask(texts, "%s").forEach(actual::add);
        return Arrays.equals(actual.take(), expected.take()) ? each : List.of();
    }

    /** Of each value's first characters, or of all if the prefix is 0. */
    byte[][] weights(List<byte[]> values, int prefix) throws SQLException {
        byte[][] weights = new byte[values.size()][];
        List<Integer> hard = new ArrayList<>();
        var out = new Buffer();
        for (int i = 0; i < weights.length; i++) {
            if (weighAscii(values.get(i), prefix, out.clear())) {
                weights[i] = Arrays.copyOf(out.array(), unpadded(out.array(), out.length(), 0));
            } else {
                hard.add(i);
            }
        }
        if (!hard.isEmpty()) {
            String cut = prefix == 0 ? "%s" : "LEFT(%s, " + prefix + ")";
            Iterator<byte[]> answers = ask(hard.stream().map(values::get).toList(), pads ? "RTRIM(" + cut + ")" : cut)
                    .iterator();
            for (int i : hard) {
                out.clear();
                for (int level = 0; level < levels.size(); level++) {
                    byte[] answer = answers.next();
                    out.repeat(0, level == 0 ? 0 : 2).add(answer, 0, unpadded(answer, answer.length, level));
                }
                weights[i] = out.take();
            }
        }
        return weights;
    }

    private boolean weighAscii(byte[] value, int prefix, Buffer out) {
        int length = prefix == 0 ? value.length : Math.min(prefix, value.length);
        for (int i = 0; i < length; i++) {
            if (ascii.isEmpty() || value[i] < FIRST_PRINTABLE || value[i] > LAST_PRINTABLE) {
                return false;
            }
            out.add(ascii.get(value[i] - FIRST_PRINTABLE));
        }
        return !ascii.isEmpty();
    }

    /** Other characters than the space may weigh as it does, and then count as padding too. */
    private int unpadded(byte[] weights, int length, int level) {
        byte[] space = spaces.get(level);
        int end = length;
        while (pads
                && space.length > 0
                && end >= space.length
                && Arrays.equals(weights, end - space.length, end, space, 0, space.length)) {
            end -= space.length;
        }
        return end;
    }

    /** The weights of each value at each level. They come as one column, since each column costs a packet. */
    private List<byte[]> ask(List<byte[]> values, String expression) throws SQLException {
        int hole = expression.indexOf("%s");
        byte[] opening = (",HEX(WEIGHT_STRING(" + expression.substring(0, hole) + "_" + set).getBytes(UTF_8);
        List<byte[]> closings = levels.stream()
                .map(level -> (" COLLATE " + name + expression.substring(hole + 2) + level + "))").getBytes(UTF_8))
                .toList();
        List<byte[]> weights = new ArrayList<>();
        for (int done = 0; done < values.size(); ) {
            var sql = new Buffer().add("SELECT CONCAT_WS(','");
            for (int start = done, bytes = 0;
                    done < values.size() && done - start < VALUES_A_QUERY && bytes < BYTES_A_QUERY;
                    done++) {
                for (byte[] closing : closings) {
                    sql.add(opening).quoted(values.get(done)).add(closing);
                }
                bytes += values.get(done).length;
            }
            byte[] answer = pipe.ask(sql.add(')').take()).getFirst().get(0);
            if (answer != null) {
                Stream.of(new String(answer, US_ASCII).split(",", -1))
                        .map(HexFormat.of()::parseHex)
                        .forEach(weights::add);
            }
            if (weights.size() != done * levels.size()) {
                throw new SQLException(
                        "the server gave no weight for a key under " + name + "; max_allowed_packet may be too small");
            }
        }
        return weights;
    }
}
