package io.bdrproxy.proxy.hold;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.bdrproxy.cluster.coordinate.Held;
import io.bdrproxy.policy.ddl.ObjectName;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamesTest {
    private static final Names HELD = new Names(new Held(
            List.of(new ObjectName("shop", "orders"), new ObjectName("shop", "2fa keys")),
            List.of(new ObjectName("shop", "订单")),
            List.of(new ObjectName("shop", "place"))));

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            WRITE | shop  | INSERT INTO orders VALUES (1)
            WRITE | shop  | update `ORDERS` set a = 1
            WRITE | shop  | DELETE o FROM audit JOIN "orders" o
            WRITE | shop  | /* it's */ REPLACE orders(id) VALUES (1)
            WRITE | shop  | /*!50000INSERT*/ INTO orders VALUES (1)
            WRITE | shop  | DO 'a\\''; DELETE FROM orders
            WRITE | shop  | DO "it's"; DELETE FROM orders
            WRITE | shop  | WITH a AS (SELECT 1) UPDATE orders SET b = 1
            WRITE | shop  | SELECT * FROM orders FOR UPDATE
            WRITE | shop  | LOAD DATA LOCAL INFILE 'f' INTO TABLE orders
            WRITE | shop  | DELETE FROM `2fa keys`
            WRITE | shop  | DELETE FROM 订单
            WRITE | shop  | SELECT place(1)
            WRITE | shop  | EXECUTE s
            WRITE | other | DELETE FROM shop.orders
            WRITE |       | DELETE FROM orders
            READ  | shop  | SELECT REPLACE(note, 'a', 'update') FROM orders
            NONE  | other | DELETE FROM orders
            NONE  | shop  | INSERT INTO audit VALUES ('orders') -- orders
            NONE  | shop  | UPDATE old_orders SET orders2 = 1
            """)
    void aStatementIsJudgedByItsWords(Names.Use use, String schema, String sql) {
        var signature = new Signature();
        ByteBuf bytes = Unpooled.wrappedBuffer(sql.getBytes(UTF_8));
        signature.read(bytes, 0, bytes.writerIndex(), schema, true);

        assertThat(HELD.useBy(signature)).isEqualTo(use);
    }

    @Test
    void fewStatementsOnOtherTablesAreTakenForWriters() {
        var random = new Random(1);
        var signature = new Signature();
        int mistaken = 0;
        for (int i = 0; i < 1000; i++) {
            String columns = random.ints(20, 0, 100_000)
                    .mapToObj(number -> "column_" + number)
                    .collect(joining(", "));
            ByteBuf bytes =
                    Unpooled.wrappedBuffer(("INSERT INTO t" + i + " (" + columns + ") VALUES (1)").getBytes(UTF_8));
            signature.read(bytes, 0, bytes.writerIndex(), "shop", true);
            mistaken += HELD.useBy(signature) == Names.Use.NONE ? 0 : 1;
        }
        assertThat(mistaken).isLessThan(20);
    }
}
