package io.bdrproxy.proxy.switchover;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.bdrproxy.protocol.message.Capabilities;
import io.bdrproxy.protocol.message.Command;
import io.bdrproxy.proxy.leg.ClientError;
import io.bdrproxy.proxy.leg.Legs;
import io.bdrproxy.proxy.screen.Verb;
import io.netty.buffer.ByteBuf;

/**
 * Tells a client that its transaction stayed behind, as a server tells a deadlock's victim. Any command gets the error,
 * a ping too: from an OK a driver would learn that no transaction is open, and would take its commit for done.
 */
final class LostTransaction {
    private final Legs legs;
    private boolean untold;

    LostTransaction(Legs legs) {
        this.legs = legs;
    }

    void lose() {
        untold = true;
    }

    boolean isUntold() {
        return untold;
    }

    void forget() {
        untold = false;
    }

    /** Whether this command is to get the error. One that gives the transaction up needs none. */
    boolean answers(int command, ByteBuf bytes, int frame, Capabilities capabilities) {
        if (!untold) {
            return false;
        }
        if (command == Command.RESET_CONNECTION || Verb.isWholeRollback(bytes, frame, capabilities)) {
            untold = false;
        }
        return untold
                && command != Command.QUIT
                && command != Command.CHANGE_USER
                && command != Command.STMT_CLOSE
                && command != Command.STMT_SEND_LONG_DATA;
    }

    /** Commands that were sent before the client could know belong to the transaction too. */
    void tell() {
        untold = legs.client().inbox().size() > 0;
        legs.client()
                .send(ClientError.TRANSACTION_LOST
                        .saying(
                                "The master changed, and bdr-proxy rolled this transaction back whole; try restarting transaction")
                        .encode(UTF_8));
    }
}
