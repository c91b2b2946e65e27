package io.bdrproxy.protocol.frame;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdException;
import io.netty.util.concurrent.FastThreadLocal;
import java.util.zip.DataFormatException;
import java.util.zip.Deflater;
import java.util.zip.Inflater;

/** The protocol's compression methods, at fast levels: the work is done on an event loop that others share. */
public enum Compression {
    ZLIB {
        @Override
        int compress(byte[] plain, byte[] packed) {
            Deflater deflater = DEFLATER.get();
            deflater.reset();
            deflater.setInput(plain);
            deflater.finish();
            int length = deflater.deflate(packed);
            return deflater.finished() ? length : -1;
        }

        @Override
        int expand(byte[] packed, byte[] plain) {
            Inflater inflater = INFLATER.get();
            inflater.reset();
            inflater.setInput(packed);
            try {
                int length = inflater.inflate(plain);
                return inflater.finished() ? length : -1;
            } catch (DataFormatException e) {
                return -1;
            }
        }
    },
    ZSTD {
        @Override
        int compress(byte[] plain, byte[] packed) {
            try {
                return (int) Zstd.compress(packed, plain, 1);
            } catch (ZstdException e) {
                return -1;
            }
        }

        @Override
        int expand(byte[] packed, byte[] plain) {
            try {
                return (int) Zstd.decompress(plain, packed);
            } catch (ZstdException e) {
                return -1;
            }
        }
    };

    private static final FastThreadLocal<Deflater> DEFLATER = new FastThreadLocal<>() {
        @Override
        protected Deflater initialValue() {
            return new Deflater(Deflater.BEST_SPEED);
        }
    };
    private static final FastThreadLocal<Inflater> INFLATER = new FastThreadLocal<>() {
        @Override
        protected Inflater initialValue() {
            return new Inflater();
        }
    };

    /** Returns the packed length, or -1 if it does not fit. */
    abstract int compress(byte[] plain, byte[] packed);

    /** Returns the plain length, or -1 if the data is damaged or does not fit. */
    abstract int expand(byte[] packed, byte[] plain);
}
