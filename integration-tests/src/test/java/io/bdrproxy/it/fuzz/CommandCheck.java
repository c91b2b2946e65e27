package io.bdrproxy.it.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.protocol.message.Capabilities;
import io.bdrproxy.protocol.message.ParameterTypes;
import io.bdrproxy.protocol.message.QueryAttributes;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** A command is read alike wherever it lies in a buffer, and no part of it says anything that the whole does not. */
final class CommandCheck {
    private static final int AROUND = 16;
    private static final Capabilities ATTRIBUTES = new Capabilities(Capabilities.QUERY_ATTRIBUTES);

    private CommandCheck() {}

    static void run(Input input) {
        Capabilities capabilities = input.pick(List.of(new Capabilities(0), ATTRIBUTES));
        int parameters = input.pick(List.of(0, 1, 2, 3, 9, 0xFFFF));
        byte[] command = input.rest();
        if (command.length > 0) {
            query(command, input.random());
            execution(command, parameters, capabilities, input.random());
        }
    }

    private static void query(byte[] command, Random random) {
        Optional<Integer> start = sqlStart(Unpooled.wrappedBuffer(command), 0, command.length);
        assertThat(start.orElse(-1)).isBetween(-1, command.length);
        assertThat(sqlStart(amid(command, random), AROUND, command.length)).isEqualTo(start);
        Optional<Integer> early = sqlStart(Unpooled.wrappedBuffer(command), 0, 1 + random.nextInt(command.length));
        assertThat(early).isIn(start, Optional.of(-1));
    }

    private static Optional<Integer> sqlStart(ByteBuf bytes, int payload, int length) {
        return LoginCheck.parsed(() -> QueryAttributes.sqlStart(bytes, payload, payload + length, ATTRIBUTES))
                .map(start -> start < 0 ? start : start - payload);
    }

    private static void execution(byte[] command, int parameters, Capabilities capabilities, Random random) {
        var alone = new ParameterTypes(parameters, capabilities);
        var surrounded = new ParameterTypes(parameters, capabilities);
        Optional<String> read = read(alone, Unpooled.wrappedBuffer(command), 0, command);
        assertThat(read(surrounded, amid(command, random), AROUND, command)).isEqualTo(read);
        if (read.isPresent()) {
            assertThat(alone.addTo(command))
                    .as("an execution with the types that it gave itself")
                    .isEqualTo(command);
        }
    }

    private static Optional<String> read(ParameterTypes types, ByteBuf bytes, int payload, byte[] command) {
        return LoginCheck.parsed(() -> {
            boolean relies = types.areReliedOn(bytes, payload, payload + command.length);
            types.note(bytes, payload, payload + command.length);
            return relies + " " + types.areKnown() + " "
                    + types.strings(command).map(strings -> Arrays.deepToString(strings.toArray()));
        });
    }

    private static ByteBuf amid(byte[] command, Random random) {
        byte[] noise = new byte[AROUND + command.length + AROUND];
        random.nextBytes(noise);
        return Unpooled.wrappedBuffer(noise).setBytes(AROUND, command);
    }
}
