package io.bdrproxy.cluster.dns;

import java.net.InetAddress;
import java.util.List;
import java.util.stream.Stream;

/** A name's latest answers, newest first, and the rule that reads them. Times are nanoseconds on one steady clock. */
public record Answers(List<Answer> latest) {
    public static final Answers NONE = new Answers(List.of());

    private static final int KEPT = 32;
    private static final int FLAPPING_WINDOW = 4;

    public record Answer(long askedAt, List<InetAddress> addresses) {}

    /** What the answers say of one address. */
    public enum Standing {
        NAMED,
        /** The last answer lacks it, and the next will tell. */
        DOUBTFUL,
        /** It comes and goes, as when caches of different ages take turns to answer. */
        FLAPPING,
        /** The last two answers lack it. */
        LEFT
    }

    /** A failed lookup is no answer: it neither counts against an address nor clears it. */
    public Answers after(Lookup lookup, long askedAt) {
        return lookup instanceof Lookup.Found found
                ? new Answers(Stream.concat(Stream.of(new Answer(askedAt, found.addresses())), latest.stream())
                        .limit(KEPT)
                        .toList())
                : this;
    }

    public Answers since(long time) {
        return new Answers(
                latest.stream().takeWhile(answer -> answer.askedAt() >= time).toList());
    }

    public Standing standing(InetAddress address) {
        List<Boolean> lacks = latest.stream()
                .limit(FLAPPING_WINDOW)
                .map(answer -> !answer.addresses().contains(address))
                .toList();
        boolean last = !lacks.isEmpty() && lacks.get(0);
        boolean before = lacks.size() > 1 && lacks.get(1);
        if (last == before) {
            return last ? Standing.LEFT : Standing.NAMED;
        }
        if (lacks.stream().filter(lacking -> lacking).count() > 1) {
            return Standing.FLAPPING;
        }
        return last ? Standing.DOUBTFUL : Standing.NAMED;
    }

    /** The addresses in the last answer. */
    public List<InetAddress> addresses() {
        return latest.isEmpty() ? List.of() : latest.getFirst().addresses();
    }

    /** The addresses in the last answer that lacked this one. */
    public List<InetAddress> insteadOf(InetAddress address) {
        return latest.stream()
                .map(Answer::addresses)
                .filter(addresses -> !addresses.contains(address))
                .findFirst()
                .orElse(List.of());
    }

    /** When the present run of answers without this address began, as far back as they are kept. */
    public long absentSince(InetAddress address) {
        return latest.stream()
                .takeWhile(answer -> !answer.addresses().contains(address))
                .mapToLong(Answer::askedAt)
                .min()
                .orElse(Long.MAX_VALUE);
    }
}
