package io.bdrproxy.it.campaign;

import static io.bdrproxy.it.campaign.Operation.Outcome.ACKNOWLEDGED;
import static io.bdrproxy.it.campaign.Operation.Outcome.FAILED;
import static io.bdrproxy.it.campaign.Operation.Outcome.UNKNOWN;
import static io.bdrproxy.it.campaign.Violation.Kind.DDL_LOST;
import static io.bdrproxy.it.campaign.Violation.Kind.FAILED_WRITE_APPLIED;
import static io.bdrproxy.it.campaign.Violation.Kind.REFUSED_DDL_RAN;
import static io.bdrproxy.it.campaign.Violation.Kind.REPLACED_ROW_RETURNED;
import static io.bdrproxy.it.campaign.Violation.Kind.SITES_DIFFER;
import static io.bdrproxy.it.campaign.Violation.Kind.TRANSACTION_DOUBLED;
import static io.bdrproxy.it.campaign.Violation.Kind.TRANSACTION_SPLIT;
import static io.bdrproxy.it.campaign.Violation.Kind.TWO_MASTERS;
import static io.bdrproxy.it.campaign.Violation.Kind.WRITE_LOST;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.it.campaign.Operation.Append;
import io.bdrproxy.it.campaign.Operation.Create;
import io.bdrproxy.it.campaign.Operation.Drop;
import io.bdrproxy.it.campaign.Operation.Effect;
import io.bdrproxy.it.campaign.Operation.Forbidden;
import io.bdrproxy.it.campaign.Operation.Outcome;
import io.bdrproxy.it.campaign.Operation.Overwrite;
import io.bdrproxy.it.campaign.Operation.Read;
import io.bdrproxy.it.campaign.Operation.Ticket;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Each rule of the checker, on a history that keeps it and on one that breaks it. */
class CheckerTest {
    private final List<Operation> history = new ArrayList<>();
    private final Aftermath end = Aftermath.empty();

    /** It begins after the one before has ended. */
    private long did(Outcome outcome, Effect effect, int marksFound) {
        return did("east", outcome, effect, marksFound);
    }

    private long did(String site, Outcome outcome, Effect effect, int marksFound) {
        long id = history.size() + 1L;
        history.add(new Operation(id, site, 2 * id, 2 * id + 1, outcome, effect, ""));
        if (marksFound > 0) {
            end.marks().put(id, marksFound);
        }
        return id;
    }

    private List<Violation.Kind> found() {
        return Checker.check(history, end).stream().map(Violation::kind).toList();
    }

    @Test
    void aTransactionIsThereWholeAndOnceOrElseWasNotAcknowledged() {
        did(ACKNOWLEDGED, new Append(3), 3);
        did(UNKNOWN, new Append(3), 3);
        did(UNKNOWN, new Append(3), 0);
        did(FAILED, new Append(3), 0);
        did(ACKNOWLEDGED, new Read(List.of()), 0);
        assertThat(found()).isEmpty();

        did(ACKNOWLEDGED, new Append(3), 0);
        did(UNKNOWN, new Append(3), 2);
        did(ACKNOWLEDGED, new Append(3), 6);
        did(FAILED, new Append(0), 1);
        did(ACKNOWLEDGED, new Read(List.of("accounts of west")), 0);
        end.differences().add("note differs");
        assertThat(found())
                .containsExactly(
                        SITES_DIFFER,
                        WRITE_LOST,
                        TRANSACTION_SPLIT,
                        TRANSACTION_DOUBLED,
                        FAILED_WRITE_APPLIED,
                        TRANSACTION_SPLIT);
    }

    @Test
    void aRowStandsOrWasReplacedOrIsOnRecord() {
        long first = did(ACKNOWLEDGED, new Overwrite("k", Overwrite.NOBODY, false), 1);
        long loser = did(ACKNOWLEDGED, new Overwrite("k", first, false), 1);
        long winner = did("west", UNKNOWN, new Overwrite("k", first, false), 1);
        end.registers().put("k", winner);
        assertThat(found()).containsExactly(WRITE_LOST);
        end.losers().add(loser);
        assertThat(found()).isEmpty();

        end.losers().add(winner);
        end.registers().put("k", first);
        assertThat(found()).containsExactly(REPLACED_ROW_RETURNED);
    }

    @Test
    void soDoesADelete() {
        long first = did(ACKNOWLEDGED, new Overwrite("k", Overwrite.NOBODY, false), 1);
        did(ACKNOWLEDGED, new Overwrite("k", first, true), 1);
        assertThat(found()).isEmpty();

        end.registers().put("k", did("west", ACKNOWLEDGED, new Overwrite("k", first, false), 1));
        end.lostDeletes().add(List.of("north", "k"));
        assertThat(found()).containsExactly(WRITE_LOST);
        end.lostDeletes().add(List.of("east", "k"));
        assertThat(found()).isEmpty();

        did(ACKNOWLEDGED, new Overwrite("k", first, true), 1);
        assertThat(found()).containsExactly(REPLACED_ROW_RETURNED);
    }

    @Test
    void anAccountHoldsWhatWasMovedToIt() {
        long moved = did(ACKNOWLEDGED, new Operation.Transfer(), 3) + did(UNKNOWN, new Operation.Transfer(), 3);
        did(UNKNOWN, new Operation.Transfer(), 0);
        end.balances().put("east", moved);
        assertThat(found()).isEmpty();
        end.balances().put("east", moved - 1);
        assertThat(found()).containsExactly(TRANSACTION_SPLIT);
    }

    @Test
    void aSiteGivesOutEachNumberOnceAndInOrder() {
        did(ACKNOWLEDGED, new Ticket(1), 1);
        did(UNKNOWN, new Ticket(2), 0);
        did(ACKNOWLEDGED, new Ticket(3), 1);
        end.tickets().put("east", 2L);
        assertThat(found()).isEmpty();

        did(ACKNOWLEDGED, new Ticket(2), 1);
        did(ACKNOWLEDGED, new Ticket(3), 1);
        end.tickets().put("east", 5L);
        assertThat(found()).containsExactly(TRANSACTION_DOUBLED, TWO_MASTERS, TWO_MASTERS);
    }

    @Test
    void theSchemaIsAsClientsWereTold() {
        did(ACKNOWLEDGED, new Create("kept"), 0);
        did(FAILED, new Drop("kept"), 0);
        did(ACKNOWLEDGED, new Create("gone"), 0);
        did(ACKNOWLEDGED, new Drop("gone"), 0);
        did(FAILED, new Create("refused"), 0);
        did(FAILED, new Forbidden("forbidden"), 0);
        end.objects().add("kept");
        assertThat(found()).isEmpty();

        end.objects().remove("kept");
        end.objects().addAll(List.of("gone", "refused", "forbidden"));
        assertThat(found()).containsExactly(DDL_LOST, DDL_LOST, REFUSED_DDL_RAN, REFUSED_DDL_RAN);
    }

    @Test
    void aSeedAlwaysStandsForTheSameFaultsOfEveryType() {
        List<Fault> faults = Schedule.of(1, 200).stream().flatMap(List::stream).toList();
        assertThat(faults)
                .hasSize(200)
                .isEqualTo(Schedule.of(1, 200).stream().flatMap(List::stream).toList());
        assertThat(faults).extracting(Fault::type).contains(Fault.Type.values());
    }
}
