package io.bdrproxy.proxy.guard;

import io.bdrproxy.protocol.message.Command;
import io.bdrproxy.proxy.conversation.Conversation;
import io.bdrproxy.proxy.conversation.ServerError;

/**
 * Whether the client may send several statements in a packet, and whether the server would run them. The server's
 * switch is put back only when a packet needs it: doing so straight after a statement would reset ROW_COUNT().
 */
final class MultiStatements {
    private enum Server {
        ON,
        OFF,
        /** The client has asked for off, and nobody read the answer. */
        PROBABLY_OFF
    }

    private boolean client;
    private Server server;

    MultiStatements(boolean negotiated) {
        client = negotiated;
        server = negotiated ? Server.ON : Server.OFF;
    }

    boolean allowedToClient() {
        return client;
    }

    /** Whether the server would run a second statement that the client may not send. */
    boolean needsSwitchingOff() {
        return !client && server == Server.ON;
    }

    /** Whether nothing after a first statement can run. */
    boolean surelyOff() {
        return !client && server == Server.OFF;
    }

    boolean needsRestoring() {
        return client && server == Server.OFF;
    }

    void serverChanged(boolean on) {
        server = on ? Server.ON : Server.OFF;
    }

    /** Notes the client's own COM_SET_OPTION. */
    void optionSent(int option) {
        if (option == 0) {
            client = true;
            server = Server.ON;
        } else if (option == 1) {
            client = false;
            server = server == Server.OFF ? Server.OFF : Server.PROBABLY_OFF;
        }
    }

    void switchOff(Conversation conversation, SessionProbe session) {
        if (server != Server.OFF) {
            try {
                session.confirmInStep();
            } catch (ServerError e) {
                // Such a session may neither ask nor switch, so only a text that splits alike in every mode gets here.
                if (e.isPasswordExpired()) {
                    return;
                }
                throw e;
            }
            send(conversation, false);
        }
    }

    void restore(Conversation conversation) {
        if (needsRestoring() || needsSwitchingOff()) {
            send(conversation, client);
        }
    }

    private void send(Conversation conversation, boolean on) {
        server = on ? Server.ON : server;
        conversation.execute(Command.setMultiStatements(on));
        server = on ? Server.ON : Server.OFF;
    }
}
