/**
 * Real servers, the packaged program and real clients, for tests.
 *
 * {@snippet :
 * @EachKind
 * void aSecondaryRefusesDdl(ServerKind kind) throws SQLException {
 *     try (Connection connection = Proxy.shared(kind).newSchema().connect()) {
 *         Queries.execute(connection, "ADMIN SET BDR ROLE SECONDARY");
 *         assertThat(Queries.failure(connection, "CREATE TABLE t (id INT)").getErrorCode()).isEqualTo(8263);
 *     }
 * }
 * }
 */
package io.bdrproxy.it.harness;
