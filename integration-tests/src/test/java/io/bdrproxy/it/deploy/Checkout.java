package io.bdrproxy.it.deploy;

import java.nio.file.Path;

/** Where the build has left things. */
final class Checkout {
    static final Path PROGRAM = Path.of(System.getProperty("bdr.home")).normalize();
    static final Path DEPLOY = PROGRAM.getParent().getParent();
    static final Path ROOT = DEPLOY.getParent();

    private Checkout() {}
}
