package io.bdrproxy.plugins.rewrite;

/** Why a statement is left to the operator. */
final class Unsafe extends Exception {
    private static final long serialVersionUID = 1L;

    Unsafe(String reason) {
        super(reason, null, false, false);
    }

    static void when(boolean condition, String reason) throws Unsafe {
        if (condition) {
            throw new Unsafe(reason);
        }
    }
}
