package io.bdrproxy.it.campaign;

import static java.util.stream.Collectors.groupingBy;

import io.bdrproxy.it.campaign.Operation.Create;
import io.bdrproxy.it.campaign.Operation.Drop;
import io.bdrproxy.it.campaign.Operation.Forbidden;
import io.bdrproxy.it.campaign.Operation.Outcome;
import io.bdrproxy.it.campaign.Operation.Overwrite;
import io.bdrproxy.it.campaign.Operation.Read;
import io.bdrproxy.it.campaign.Operation.Ticket;
import io.bdrproxy.it.campaign.Operation.Transfer;
import io.bdrproxy.it.campaign.Violation.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Holds what the clients were told against what the servers have. It knows nothing of how the product works. */
final class Checker {
    private final List<Operation> history;
    private final Aftermath end;
    private final List<Violation> violations = new ArrayList<>();

    private Checker(List<Operation> history, Aftermath end) {
        this.history = history;
        this.end = end;
    }

    static List<Violation> check(List<Operation> history, Aftermath end) {
        var checker = new Checker(history, end);
        end.differences().forEach(difference -> checker.report(Kind.SITES_DIFFER, difference));
        history.forEach(checker::checkWholeAndOnce);
        checker.checkRegisters();
        checker.checkTickets();
        checker.checkBalances();
        checker.checkSchema();
        return checker.violations;
    }

    private void checkWholeAndOnce(Operation operation) {
        int expected = operation.effect().marks();
        int found = end.marks().getOrDefault(operation.id(), 0);
        if (operation.effect() instanceof Read read && !read.torn().isEmpty()) {
            report(Kind.TRANSACTION_SPLIT, operation);
        } else if (found == 0) {
            if (expected > 0 && operation.isAcknowledged()) {
                report(Kind.WRITE_LOST, operation);
            }
        } else if (operation.outcome() == Outcome.FAILED) {
            report(Kind.FAILED_WRITE_APPLIED, operation);
        } else if (found != expected) {
            report(
                    found < expected ? Kind.TRANSACTION_SPLIT : Kind.TRANSACTION_DOUBLED,
                    found + " rows of " + operation);
        }
    }

    /** Its mark says so, whatever its client was told. */
    private boolean isCommitted(Operation operation) {
        return end.marks().containsKey(operation.id());
    }

    private void checkRegisters() {
        Map<String, List<Operation>> byKey = history.stream()
                .filter(operation -> operation.effect() instanceof Overwrite && isCommitted(operation))
                .collect(groupingBy(operation -> overwrite(operation).key()));
        end.registers().keySet().forEach(key -> byKey.putIfAbsent(key, List.of()));
        byKey.forEach(this::checkRegister);
    }

    private void checkRegister(String key, List<Operation> committed) {
        long standing = end.registers().getOrDefault(key, Overwrite.NOBODY);
        if (standing != Overwrite.NOBODY && committed.stream().noneMatch(operation -> operation.id() == standing)) {
            report(Kind.TRANSACTION_SPLIT, key + " holds the row of " + standing + ", which has no mark");
        }
        Set<List<?>> replacedAtSite = new HashSet<>();
        for (Operation operation : committed) {
            long found = overwrite(operation).replaced();
            if (found != Overwrite.NOBODY && !replacedAtSite.add(List.of(operation.site(), found))) {
                report(Kind.REPLACED_ROW_RETURNED, "its site had already replaced the row found by " + operation);
            }
            boolean deletes = overwrite(operation).deletes();
            long left = deletes ? Overwrite.NOBODY : operation.id();
            boolean replaced = committed.stream()
                    .anyMatch(later -> later.id() != operation.id()
                            && overwrite(later).replaced() == left
                            && later.ended() > operation.began());
            boolean onRecord = deletes
                    ? end.lostDeletes().contains(List.of(operation.site(), key))
                    : end.losers().contains(operation.id());
            if (standing != left && !replaced && !onRecord) {
                report(Kind.WRITE_LOST, "neither there, replaced nor on record as a loser: " + operation);
            } else if (standing == left && replaced && !deletes) {
                report(Kind.REPLACED_ROW_RETURNED, operation);
            }
        }
    }

    private static Overwrite overwrite(Operation operation) {
        return (Overwrite) operation.effect();
    }

    private void checkBalances() {
        end.balances().forEach((site, balance) -> {
            long moved = history.stream()
                    .filter(operation -> operation.effect() instanceof Transfer
                            && operation.site().equals(site)
                            && isCommitted(operation))
                    .mapToLong(Operation::id)
                    .sum();
            if (moved != balance) {
                report(
                        balance < moved ? Kind.TRANSACTION_SPLIT : Kind.TRANSACTION_DOUBLED,
                        site + " has " + balance + " after transfers of " + moved);
            }
        });
    }

    /** Two masters of one site would give out one number twice, or a lower one after a higher. */
    private void checkTickets() {
        end.tickets().forEach((site, counter) -> {
            List<Operation> taken = history.stream()
                    .filter(operation -> operation.effect() instanceof Ticket
                            && operation.site().equals(site))
                    .toList();
            long committed = taken.stream().filter(this::isCommitted).count();
            if (committed != counter) {
                report(
                        counter < committed ? Kind.TRANSACTION_SPLIT : Kind.TRANSACTION_DOUBLED,
                        site + " counted " + counter + " of " + committed + " tickets");
            }
            List<Operation> inOrder = taken.stream()
                    .filter(Operation::isAcknowledged)
                    .sorted(Comparator.comparingLong(Checker::number))
                    .toList();
            for (int i = 1; i < inOrder.size(); i++) {
                Operation lower = inOrder.get(i - 1);
                Operation higher = inOrder.get(i);
                if (number(lower) == number(higher) || higher.ended() < lower.began()) {
                    report(Kind.TWO_MASTERS, lower + " and " + higher);
                }
            }
        });
    }

    private static long number(Operation operation) {
        return ((Ticket) operation.effect()).number();
    }

    private void checkSchema() {
        Set<String> perhapsDropped = new HashSet<>();
        for (Operation operation : history) {
            if (operation.effect() instanceof Drop drop && operation.outcome() != Outcome.FAILED) {
                perhapsDropped.add(drop.name());
            }
        }
        for (Operation operation : history) {
            boolean acknowledged = operation.isAcknowledged();
            switch (operation.effect()) {
                case Forbidden(String name)
                when acknowledged || exists(name) -> report(Kind.REFUSED_DDL_RAN, operation);
                case Create(String name)
                when operation.outcome() == Outcome.FAILED && exists(name) -> report(Kind.REFUSED_DDL_RAN, operation);
                case Create(String name)
                when acknowledged && !exists(name) && !perhapsDropped.contains(name) ->
                    report(Kind.DDL_LOST, operation);
                case Drop(String name) when acknowledged && exists(name) -> report(Kind.DDL_LOST, operation);
                default -> {}
            }
        }
    }

    private boolean exists(String name) {
        return end.objects().contains(name);
    }

    private void report(Kind kind, Object detail) {
        violations.add(new Violation(kind, detail.toString()));
    }
}
