package io.bdrproxy.cluster.coordinate;

import io.bdrproxy.policy.ddl.ObjectName;
import java.util.List;

/**
 * The names that make a statement wait.
 *
 * @param fenced the tables that nobody may write. Some may not exist, as a new name does not
 * @param writtenThrough views of them, and tables whose triggers write them
 * @param routines those that may write any of these
 */
public record Held(List<ObjectName> fenced, List<ObjectName> writtenThrough, List<ObjectName> routines) {
    public static final Held NOTHING = new Held(List.of(), List.of(), List.of());
}
