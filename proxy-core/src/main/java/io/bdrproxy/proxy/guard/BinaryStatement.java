package io.bdrproxy.proxy.guard;

import io.bdrproxy.policy.route.Prepared;
import io.bdrproxy.protocol.message.Capabilities;
import io.bdrproxy.protocol.message.ParameterTypes;
import io.netty.buffer.Unpooled;

/** A guarded statement that was prepared with COM_STMT_PREPARE. */
final class BinaryStatement {
    final Prepared.Known prepared;
    final int parameters;
    private final ParameterTypes types;
    private boolean lastRefused;

    BinaryStatement(Prepared.Known prepared, int parameters, Capabilities capabilities) {
        this.prepared = prepared;
        this.parameters = parameters;
        this.types = new ParameterTypes(parameters, capabilities);
    }

    /** The execution as the server must get it: with the types of an earlier one that was refused. */
    byte[] complete(byte[] execute) {
        byte[] complete = lastRefused ? types.addTo(execute) : execute;
        lastRefused = false;
        return complete;
    }

    void refused(byte[] execute) {
        types.note(Unpooled.wrappedBuffer(execute), 0, execute.length);
        lastRefused = true;
    }
}
