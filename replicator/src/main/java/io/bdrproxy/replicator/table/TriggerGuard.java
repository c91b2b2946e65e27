package io.bdrproxy.replicator.table;

import static java.util.stream.Collectors.joining;

import io.bdrproxy.replicator.write.Pipe;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The opening that makes a trigger do nothing for the service account, whose rows have been through it at their source. */
public final class TriggerGuard {
    private final String account;
    private final String user;
    private final Pattern opening;

    public TriggerGuard(String serviceUser) {
        // CURRENT_USER() would be the trigger's definer.
        account = "SUBSTRING_INDEX(USER(), '@', "
                + (1 + serviceUser.chars().filter(character -> character == '@').count()) + ")";
        user = Pipe.text(serviceUser);
        String test = Pattern.compile("\\w+|\\S")
                .matcher(account)
                .results()
                .map(token -> Pattern.quote(token.group()))
                .collect(joining("\\s*"));
        opening = Pattern.compile(
                "\\s*(\\w+)\\s*:\\s*BEGIN\\s+IF\\s+" + test + "\\s*=\\s*(?-i:" + Pattern.quote(user)
                        + ")\\s*THEN\\s+LEAVE\\s+\\1\\s*;\\s*END\\s+IF\\s*;",
                Pattern.CASE_INSENSITIVE);
    }

    /** A trigger's body that runs the given statement for every other account. */
    public String around(String statement) {
        return "guarded: BEGIN IF " + condition() + " THEN LEAVE guarded; END IF; " + statement + "; END";
    }

    /** True in a trigger that the service account has fired. */
    public String condition() {
        return account + " = " + user;
    }

    boolean opens(String body) {
        return opening.matcher(body).lookingAt();
    }

    /** The same for the body of a whole CREATE TRIGGER. */
    public boolean opensTrigger(String statement) {
        Matcher head = Pattern.compile("FOR\\s+EACH\\s+ROW\\s+((FOLLOWS|PRECEDES)\\s+\\S+)?", Pattern.CASE_INSENSITIVE)
                .matcher(statement);
        return head.find() && opens(statement.substring(head.end()));
    }
}
