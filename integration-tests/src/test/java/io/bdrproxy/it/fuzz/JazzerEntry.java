package io.bdrproxy.it.fuzz;

/** What Jazzer calls, in a JVM of its own. */
public final class JazzerEntry {
    static final String PROPERTY = "bdr.fuzz.target";

    private static final Target TARGET = Target.valueOf(System.getProperty(PROPERTY));

    private JazzerEntry() {}

    public static void fuzzerTestOneInput(byte[] input) throws Exception {
        TARGET.run(input);
    }
}
