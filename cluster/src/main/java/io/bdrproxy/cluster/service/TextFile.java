package io.bdrproxy.cluster.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** Reads a small file that an operator wrote. */
public final class TextFile {
    private static final int MAX_BYTES = 1 << 20;

    private TextFile() {}

    /** The file's UTF-8 text. An exception's message names the file and the cause, and shows none of the content. */
    public static String read(Path file) throws IOException {
        try (InputStream input = Files.newInputStream(file)) {
            byte[] bytes = input.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new IOException("it is larger than 1 MB");
            }
            return decode(bytes);
        } catch (IOException failure) {
            String cause = switch (failure) {
                case NoSuchFileException missing -> "there is no such file";
                case AccessDeniedException denied -> "permission denied";
                case CharacterCodingException coding -> "it is not UTF-8 text; save it as UTF-8";
                default -> failure.getMessage();
            };
            throw new IOException("cannot read " + file + ": " + cause, failure);
        }
    }

    /** The text of a file that came from elsewhere. */
    public static String decode(byte[] bytes) throws CharacterCodingException {
        return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString().replaceFirst("\\A\uFEFF", "");
    }
}
