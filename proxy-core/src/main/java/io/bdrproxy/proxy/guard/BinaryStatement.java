package io.bdrproxy.proxy.guard;

import io.bdrproxy.policy.route.Prepared;
import io.bdrproxy.protocol.message.Capabilities;
import io.bdrproxy.protocol.message.Command;
import io.bdrproxy.protocol.message.ParameterTypes;
import org.jspecify.annotations.Nullable;

/** A guarded statement that was prepared with COM_STMT_PREPARE. */
final class BinaryStatement {
    final Prepared.Known prepared;
    final int parameters;
    private byte @Nullable [] typesOfRefused;

    BinaryStatement(Prepared.Known prepared, int parameters) {
        this.prepared = prepared;
        this.parameters = parameters;
    }

    /** The execution as the server must get it: with the types of an earlier one that was refused. */
    byte[] complete(byte[] execute, Capabilities capabilities) {
        byte[] types = typesOfRefused;
        typesOfRefused = null;
        return types == null || execute[0] != Command.STMT_EXECUTE
                ? execute
                : ParameterTypes.binding(types, execute, parameters, capabilities);
    }

    void refused(byte[] execute, Capabilities capabilities) {
        if (execute[0] == Command.STMT_EXECUTE) {
            typesOfRefused = ParameterTypes.boundBy(execute, parameters, capabilities);
        }
    }
}
