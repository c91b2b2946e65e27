package io.bdrproxy.cluster.election;

import io.bdrproxy.cluster.service.Address;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** One site's servers, in the document's order. At most one is flagged. */
public record Roster(List<Member> members) {
    public static final Roster EMPTY = new Roster(List.of());

    /**
     * One server.
     *
     * @param flagged whether it has {@code master: true}
     */
    public record Member(String name, Address address, int weight, Duration delay, boolean flagged) {}

    public Optional<Member> find(String name) {
        return members.stream().filter(member -> member.name().equals(name)).findFirst();
    }

    public Optional<Member> flagged() {
        return members.stream().filter(Member::flagged).findFirst();
    }
}
