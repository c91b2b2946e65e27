package io.bdrproxy.plugin;

/**
 * A plugin of a link, named in its jar's {@code META-INF/services/io.bdrproxy.plugin.LinkPlugin}. Each link has an
 * instance of its own, and calls it from one thread.
 *
 * <p>A result with no failure has been committed. It comes at least once and in order, counts as delivered when the hook
 * returns, and its answer is ignored. A result with a failure has not been applied, and the first plugin that gives
 * another answer than {@link Answer#notMine} decides.
 *
 * <p>A hook that throws, or outlasts its {@code timeout}, stops the link, which later calls it again with the same changes.
 */
public interface LinkPlugin {
    /** What the settings call it. */
    String name();

    /** Called once, before any other hook. An exception keeps the process from starting, so wait for no server here. */
    default void init(Setup setup) throws Exception {}

    default Answer onDdl(DdlResult result) throws Exception {
        return Answer.notMine();
    }

    default Answer onRows(RowsResult result) throws Exception {
        return Answer.notMine();
    }

    /** Called when the process stops in good order. */
    default void close() throws Exception {}
}
