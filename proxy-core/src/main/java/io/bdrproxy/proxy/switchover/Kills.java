package io.bdrproxy.proxy.switchover;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.bdrproxy.policy.lex.CharacterSet;
import io.bdrproxy.policy.lex.Dialect;
import io.bdrproxy.policy.lex.ServerVersion;
import io.bdrproxy.policy.lex.Sql;
import io.bdrproxy.policy.lex.Token;
import io.bdrproxy.policy.lex.Tokens;
import io.bdrproxy.protocol.frame.PayloadReader;
import io.bdrproxy.protocol.frame.PayloadWriter;
import io.bdrproxy.protocol.message.Capabilities;
import io.bdrproxy.protocol.message.Command;
import io.bdrproxy.protocol.message.QueryAttributes;
import io.bdrproxy.proxy.dial.ThreadIds;
import io.netty.buffer.Unpooled;

/** Points a KILL at the thread that its session has now. */
final class Kills {
    private Kills() {}

    /** Takes a COM_PROCESS_KILL, or a COM_QUERY that starts with KILL. */
    static byte[] redirect(
            byte[] command, Capabilities capabilities, ServerVersion server, ThreadIds ids, long generation) {
        if (command[0] == Command.PROCESS_KILL) {
            long id = new PayloadReader(command).skip(1).fixed(4);
            return new PayloadWriter()
                    .int1(Command.PROCESS_KILL)
                    .fixed(ids.translate(id, generation), 4)
                    .toBytes();
        }
        int start = QueryAttributes.sqlStart(Unpooled.wrappedBuffer(command), 0, command.length, capabilities);
        Tokens tokens =
                new Sql(command, start, command.length, new Dialect.Fixed(server, "", CharacterSet.UTF8MB4)).tokens();
        while (tokens.peek().keyword().matches("KILL|HARD|SOFT|CONNECTION|QUERY")) {
            tokens.next();
        }
        Token id = tokens.next();
        if (!id.value().matches("\\d{1,18}") || !tokens.atEnd()) {
            return command;
        }
        long thread = ids.translate(Long.parseLong(id.value()), generation);
        return new PayloadWriter()
                .bytes(command, 0, id.start())
                .bytes((" " + thread).getBytes(US_ASCII))
                .bytes(command, id.end(), command.length)
                .toBytes();
    }
}
