package io.bdrproxy.it.scale;

import io.bdrproxy.plugin.Answer;
import io.bdrproxy.plugin.DdlResult;
import io.bdrproxy.plugin.LinkPlugin;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;

/** Keeps a little of everything for each change that it hears of. */
public final class LeakingPlugin implements LinkPlugin {
    private static final int BYTES = 8 << 20;

    private final List<Object> kept = new ArrayList<>();

    @Override
    public String name() {
        return "leaking";
    }

    @Override
    public Answer onDdl(DdlResult result) throws IOException {
        kept.add(new byte[BYTES]);
        kept.add(ByteBuffer.allocateDirect(BYTES));
        for (int i = 0; i < 4; i++) {
            FileChannel file = FileChannel.open(
                    Files.createTempFile("leak", ""), StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE);
            file.write(ByteBuffer.allocate(1 << 17));
            kept.add(file);
            Thread.ofPlatform().daemon().start(new Semaphore(0)::acquireUninterruptibly);
        }
        return Answer.notMine();
    }
}
