package io.bdrproxy.replicator.verify;

import io.bdrproxy.cluster.service.Queries;
import io.bdrproxy.cluster.site.SiteSchema;
import io.bdrproxy.policy.ddl.ObjectName;
import io.bdrproxy.replicator.Failures;
import io.bdrproxy.replicator.Stop;
import io.bdrproxy.replicator.TableFilter;
import io.bdrproxy.replicator.preflight.Finding;
import io.bdrproxy.replicator.preflight.LinkGrants;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The sites that could be reached. The first member is the one whose settings name the others. */
final class Parties implements AutoCloseable {
    private final String home;
    private final List<Party> open = new ArrayList<>();
    private final Path scratch;

    /** A site that cannot be compared is told as undecided, and left out. */
    Parties(List<Member> members, Options options, Consumer<News> news) {
        home = members.getFirst().site();
        scratch = options.scratch();
        List<FutureTask<Party>> logins = members.stream()
                .map(member -> new FutureTask<>(() -> new Party(member, options.connections())))
                .toList();
        logins.forEach(login -> Thread.ofPlatform().daemon().start(login));
        for (int i = 0; i < members.size(); i++) {
            Member member = members.get(i);
            try {
                admit(Failures.await(logins.get(i)), members);
            } catch (SQLException | Stop failure) {
                news.accept(new News.Undecided(
                        member.site(),
                        "cannot use " + member.settings().address() + " as "
                                + member.settings().user() + ": " + describe(failure)));
            }
        }
    }

    static String describe(Exception failure) {
        return failure instanceof SQLException refusal
                ? Queries.describe(refusal)
                : String.valueOf(failure.getMessage());
    }

    private void admit(Party party, List<Member> members) throws SQLException, Stop {
        open.add(party);
        try {
            requireOwnServer(party);
            for (Member link :
                    party.site().equals(home) ? members.subList(1, members.size()) : List.of(party.member())) {
                Optional<Finding> hidden = LinkGrants.toRead(party.server(), link.tables());
                if (hidden.isPresent()) {
                    throw new Stop(
                            "the account cannot read every table, or the binlog. As an administrator there, run: "
                                    + String.join(" ", hidden.get().fix()));
                }
            }
        } catch (SQLException | Stop failure) {
            open.removeLast().close();
            throw failure;
        }
    }

    /** A server that is compared with itself, or with its own replica, would prove nothing. */
    private void requireOwnServer(Party party) throws SQLException, Stop {
        for (Party other : open.subList(0, open.size() - 1)) {
            if (other.server().identity().equals(party.server().identity())) {
                throw new Stop("it has the same " + (party.server().isMariaDb() ? "server_id" : "server_uuid")
                        + " as the server of " + other);
            }
        }
        if (party.account().has("SELECT", SiteSchema.NAME)) {
            Set<String> sites = SiteSchema.sites(party.connection());
            if (!sites.isEmpty() && !sites.contains(party.site())) {
                throw new Stop("_bdr there holds only the rows of " + String.join(", ", new TreeSet<>(sites))
                        + ". If the server really is " + party + ", send ADMIN ADOPT BDR SITE through its proxy");
            }
        }
    }

    List<Party> all() {
        return open;
    }

    Optional<Party> find(String site) {
        return open.stream().filter(party -> party.site().equals(site)).findFirst();
    }

    boolean isHome(Party party) {
        return party.site().equals(home);
    }

    Path scratch() {
        return scratch;
    }

    /** The sites whose filter passes the test, or none if that leaves nothing to compare. */
    List<Party> sharing(Predicate<TableFilter> test) {
        List<Party> sites = open.stream()
                .filter(party -> test.test(party.member().tables()))
                .toList();
        return sites.size() < 2 ? List.of() : sites;
    }

    /** The name under which the sites' objects are matched. */
    ObjectName common(ObjectName name) {
        return open.stream().anyMatch(Party::foldsNames)
                ? new ObjectName(
                        name.schema().toLowerCase(Locale.ROOT), name.name().toLowerCase(Locale.ROOT))
                : name;
    }

    /** The links into these sites that have a position, as they stand now. */
    List<Lane> lanesInto(List<Party> targets) throws SQLException {
        List<Lane> lanes = new ArrayList<>();
        for (Party target : targets) {
            lanes.addAll(Lane.into(target, this));
        }
        return lanes;
    }

    @Override
    public void close() {
        open.forEach(Party::close);
    }
}
