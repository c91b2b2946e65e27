package io.bdrproxy.proxy.leg;

import io.bdrproxy.protocol.frame.Compression;
import io.bdrproxy.protocol.frame.Envelopes;
import io.netty.buffer.ByteBuf;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.ByteToMessageCodec;
import java.util.List;

/** Compression ends at the proxy, which must see the plain commands. The backend leg has none. */
final class CompressionCodec extends ByteToMessageCodec<ByteBuf> {
    private final Envelopes envelopes;

    CompressionCodec(Compression method) {
        super(ByteBuf.class);
        this.envelopes = new Envelopes(method);
    }

    @Override
    protected void encode(ChannelHandlerContext context, ByteBuf plain, ByteBuf sealed) {
        envelopes.seal(plain, sealed);
    }

    @Override
    protected void decode(ChannelHandlerContext context, ByteBuf sealed, List<Object> opened) {
        ByteBuf plain = envelopes.open(sealed);
        if (plain != null) {
            opened.add(plain);
        }
    }
}
