package io.bdrproxy.cluster.gtid;

import java.util.Comparator;

/** One transaction's name. Its text is the server's notation. */
public sealed interface Gtid {
    /** Throws IllegalArgumentException if the text is in neither notation. */
    static Gtid parse(String text) {
        String gtid = text.strip();
        int colon = gtid.lastIndexOf(':');
        if (colon < 0) {
            return MariaDb.parse(gtid);
        }
        return new MySql(Notation.origin(gtid.substring(0, colon)), Notation.number(gtid.substring(colon + 1)));
    }

    /** The origin is a server's UUID in lower case, then a colon and the tag if there is one. */
    record MySql(String origin, long number) implements Gtid {
        @Override
        public String toString() {
            return origin + ":" + number;
        }
    }

    /** The sequence is unsigned. */
    record MariaDb(long domain, long server, long sequence) implements Gtid {
        static final Comparator<MariaDb> ORDER = Comparator.comparing(MariaDb::sequence, Long::compareUnsigned);

        static MariaDb parse(String text) {
            String[] parts = text.split("-", -1);
            try {
                if (parts.length == 3) {
                    return new MariaDb(
                            Integer.toUnsignedLong(Integer.parseUnsignedInt(parts[0])),
                            Integer.toUnsignedLong(Integer.parseUnsignedInt(parts[1])),
                            Long.parseUnsignedLong(parts[2]));
                }
            } catch (NumberFormatException notNumbers) {
                // The same complaint as for the wrong count of parts.
            }
            throw new IllegalArgumentException(
                    "'" + text + "' is not a GTID: MySQL writes UUID:NUMBER, and MariaDB DOMAIN-SERVER-NUMBER");
        }

        @Override
        public String toString() {
            return domain + "-" + server + "-" + Long.toUnsignedString(sequence);
        }
    }
}
