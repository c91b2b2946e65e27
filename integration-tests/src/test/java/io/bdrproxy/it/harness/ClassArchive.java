package io.bdrproxy.it.harness;

import io.bdrproxy.admin.sandbox.Scratch;
import java.nio.file.Files;
import java.nio.file.Path;

/** The classes that the first proxy to end had loaded, archived so that each later one starts a third sooner. */
final class ClassArchive {
    /** A JVM that has no archive of its own refuses to record one. */
    private static final boolean POSSIBLE = System.getProperty("java.vm.info").contains("sharing");

    private static final Path FILE = Scratch.create().directory().resolve("classes.jsa");

    private ClassArchive() {}

    /** The JVM's log is off since it remarks on options that the archive did not record. */
    static synchronized String options() {
        if (Files.exists(FILE)) {
            return "-XX:SharedArchiveFile=" + FILE + " -Xlog:disable";
        }
        return POSSIBLE ? "-XX:+RecordDynamicDumpInfo" : "";
    }

    /** A process that was given other options writes none, and the next is asked. */
    static synchronized void learnFrom(Running process) {
        if (POSSIBLE && !Files.exists(FILE)) {
            process.jcmd("VM.cds dynamic_dump " + FILE);
        }
    }
}
