package io.bdrproxy.replicator.preflight;

import io.bdrproxy.cluster.server.Remedy;
import io.bdrproxy.cluster.server.Server;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** In what two servers must agree, and in what they must differ. */
final class Likeness {
    private static final String LETTER_CASE = "lower_case_table_names";

    private Likeness() {}

    static List<Finding> problems(End target, End source, boolean twoWay) {
        List<Finding> findings = new ArrayList<>();
        Server here = target.server();
        if (here.identity().equals(source.server().identity())) {
            String same = target.site() + " and " + source.site() + " have the same "
                    + (here.isMariaDb() ? "server_id" : "server_uuid") + ", so their GTIDs cannot be told apart. Check"
                    + " that the link's address is that of " + source.site() + ". If so, change it at " + target.site();
            findings.add(
                    here.isMariaDb()
                            ? Finding.of(same + ".", Remedy.set(here, Map.of("server_id", idFor(target.site()))))
                            : new Finding(
                                    same + ": stop the server, remove auto.cnf from its data, and start it.",
                                    List.of()));
        }
        // Names arrive whole at a server that folds them. From one that does, DDL and rows spell them differently.
        String ours = here.variable(LETTER_CASE);
        String theirs = source.server().variable(LETTER_CASE);
        if (ours.equals("0") != theirs.equals("0") && (twoWay || ours.equals("0"))) {
            findings.add(new Finding(
                    LETTER_CASE + " is " + ours + " at " + target.site() + " and " + theirs + " at " + source.site()
                            + ", so one name can mean two tables. Set one of the servers up anew with the other's value.",
                    List.of()));
        }
        return findings;
    }

    private static String idFor(String site) {
        return String.valueOf(1000 + Math.floorMod(site.hashCode(), 1_000_000_000));
    }
}
