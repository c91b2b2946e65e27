package io.bdrproxy.proxy.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.protocol.frame.Frames;
import io.bdrproxy.protocol.frame.PayloadWriter;
import io.bdrproxy.protocol.message.Capabilities;
import io.bdrproxy.protocol.message.Command;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.Test;

class LedgerTest {
    private static final String INSERT = "INSERT INTO t VALUES (1)";

    private final Ledger ledger =
            new Ledger(new Capabilities(Capabilities.PROTOCOL_41), new ServerVersion(true, 101119), "shop");

    private static PayloadWriter command(int code) {
        return new PayloadWriter().int1(code);
    }

    private static ByteBuf frames(PayloadWriter command) {
        return Frames.encode(new UnpooledByteBufAllocator(false, true), command.toBytes(), 0);
    }

    private ByteBuf send(PayloadWriter command) {
        ByteBuf frames = frames(command);
        ledger.sending(frames, 0);
        return frames;
    }

    private void query(String sql) {
        send(command(Command.QUERY).text(sql));
    }

    private PreparedStatement prepare(int serverId) {
        send(command(Command.STMT_PREPARE).text("INSERT INTO t VALUES (?)"));
        int clientId = ledger.prepared(serverId, 1);
        ledger.ended(false, 0);
        return Objects.requireNonNull(ledger.holdings.binary.get(clientId));
    }

    @Test
    void aWriteIsNotSentAgainBehindOneThatFailed() {
        query(INSERT);
        query(INSERT);
        ledger.ended(false, 0);
        assertThat(ledger.takeResendable()).isNotNull();
        query(INSERT);
        ledger.ended(true, 0);
        assertThat(ledger.takeResendable()).isNull();
    }

    @Test
    void aPreparedXaTransactionKeepsItsSessionFromMoving() {
        query("XA PREPARE 'x'");
        ledger.ended(false, 0);
        assertThat(ledger.anchor()).contains("a prepared XA transaction");
        query("xa commit 'x'");
        ledger.ended(false, 0);
        assertThat(ledger.anchor()).isEmpty();
    }

    @Test
    void theLastStatementOnceClosedIsNobodysOnALaterServer() {
        prepare(7);
        send(command(Command.STMT_CLOSE).fixed(7, 4));
        ledger.ids.serverChanged();
        ByteBuf sent =
                send(command(Command.STMT_EXECUTE).fixed(0xFFFFFFFFL, 4).int1(0).fixed(1, 4));
        assertThat(sent.getIntLE(Frames.HEADER + 1)).isZero();
    }

    @Test
    void aBulkExecutionNeverCountsOnTypesThatTheServerLacks() {
        prepare(7).serverLacksTypes = true;
        assertThat(ledger.missingFor(
                        frames(command(Command.STMT_BULK_EXECUTE).fixed(7, 4).fixed(0, 2)), 0))
                .contains("types");
        assertThat(ledger.missingFor(
                        frames(command(Command.STMT_BULK_EXECUTE).fixed(7, 4).fixed(0x80, 2)), 0))
                .isNull();
    }

    @Test
    void theInsertIdIsMissedHoweverItIsSpelt() {
        ledger.doubts.insertId = true;
        for (String name : List.of("LAST_INSERT_ID()", "@@identity", "@@SESSION.identity", "@@local.last_insert_id")) {
            assertThat(ledger.missingFor(frames(command(Command.QUERY).text("SELECT " + name)), 0))
                    .as(name)
                    .contains("LAST_INSERT_ID");
        }
    }

    @Test
    void anyWriteMayHaveChangedTheInsertId() {
        query(INSERT + " RETURNING id");
        assertThat(ledger.holdings.unseen).contains(Holdings.Unseen.INSERT_ID);
    }
}
