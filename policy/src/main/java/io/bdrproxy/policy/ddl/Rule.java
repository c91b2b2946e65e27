package io.bdrproxy.policy.ddl;

import static io.bdrproxy.policy.ddl.DdlClass.NON_REPLICABLE;
import static io.bdrproxy.policy.ddl.DdlClass.REPLICABLE;
import static io.bdrproxy.policy.ddl.DdlClass.UNMANAGED;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;

/**
 * Every reason for a verdict. The wording never depends on the catalogue, since the statement's author may have no
 * right to see the table.
 */
enum Rule {
    ACCOUNT(UNMANAGED, "each site has its own accounts"),
    TEMPORARY_TABLE(UNMANAGED, "a temporary table belongs to this session alone"),
    SYSTEM_SCHEMA(UNMANAGED, "each site has its own system schemas"),
    EVENT(UNMANAGED, "an event runs at one site, and the rows that it changes are shipped"),
    SERVER_OBJECT(UNMANAGED, "it belongs to the server, not to a schema"),
    PLACEMENT(UNMANAGED, "each site decides where it stores a table"),
    STATISTICS(UNMANAGED, "each site keeps its own statistics"),
    MAINTENANCE(UNMANAGED, "it changes neither the table's definition nor its rows"),

    NEW_DATABASE(REPLICABLE, "no site writes to a database before it has it"),
    NEW_TABLE(REPLICABLE, "no site writes to a table before it has it"),
    VIEW_OR_ROUTINE(REPLICABLE, "views and routines hold no rows"),
    NEW_COLUMN(REPLICABLE, "rows written without the column get the same value at every site"),
    COLUMN_METADATA(REPLICABLE, "a column's default, comment and visibility leave stored rows as they are"),
    NEW_INDEX(REPLICABLE, "a non-unique index rejects no row"),
    INDEX_CHANGE(REPLICABLE, "dropping, renaming or hiding a secondary index rejects no row"),
    TABLE_COMMENT(REPLICABLE, "a comment leaves stored rows as they are"),
    NEW_PARTITION(REPLICABLE, "a new RANGE or LIST partition only admits more rows"),

    NOT_UNDERSTOOD(
            "the proxy does not understand the statement, so it cannot tell whether sites would differ",
            "check the syntax and run it again"),
    TOO_LARGE(
            "the proxy reads no further, so it cannot tell whether sites would differ",
            "split it into several statements"),
    DROP_DATABASE("other sites may still be writing to it, and those rows would have nowhere to go", ""),
    ALTER_DATABASE(
            "the sites would disagree about its settings while the change is on its way",
            "name the character set and options in each CREATE TABLE"),
    REPLACE(
            "it first drops the existing one, to which other sites may still be writing",
            "use CREATE ... IF NOT EXISTS, or a new name"),
    TABLE_FROM_QUERY(
            "it mixes a schema change with rows that each site would select differently",
            "run CREATE TABLE and then INSERT ... SELECT"),
    OTHER_ENGINE(
            "only InnoDB lets a link apply rows and its checkpoint in one transaction, so a crash would make sites differ",
            "use ENGINE=InnoDB"),
    DEFAULT_ENGINE(
            "this session's default engine is not InnoDB, and only InnoDB lets a link apply rows exactly once",
            "add ENGINE=InnoDB"),
    LIKE_SOURCE(
            "the source is not a permanent InnoDB table in a user schema, so other sites could not make the same copy",
            "check its name, or write the columns out with ENGINE=InnoDB"),
    SEQUENCE(
            "each site would hand out the same numbers from its own copy",
            "use AUTO_INCREMENT with a different auto_increment_offset per site"),
    DROP_TABLE("other sites may still be writing to it, and those rows would have nowhere to go", ""),
    TRUNCATE(
            "rows on their way between sites would be removed at one site and survive at another",
            "run DELETE FROM the table"),
    RENAME_TABLE(
            "rows on their way from other sites still carry the old name, and would miss the table",
            "create a view with the new name"),
    MIXED_OBJECTS(
            "it names objects of both a system schema and a user schema, and only the latter may be shipped",
            "drop them in separate statements"),
    TRIGGER("while the change is on its way, the same write would fire the trigger at one site and not at another", ""),
    REQUIRED_COLUMN(
            "it is NOT NULL with no default, so rows that other sites write before they have it would have no value",
            "give it a DEFAULT or make it nullable"),
    REQUIRED_TIMESTAMP(
            "explicit_defaults_for_timestamp=0 makes it NOT NULL with an unstated default, on which sites may disagree",
            "write NULL or a DEFAULT after TIMESTAMP"),
    PROMOTED_TIMESTAMP(
            "explicit_defaults_for_timestamp=0 would also make the table's first TIMESTAMP follow the clock, which redefines it",
            "SET explicit_defaults_for_timestamp = 1 first"),
    REQUIRED_GENERATED_COLUMN(
            "a row that another site writes before it has the column could compute to NULL and be rejected here",
            "make the generated column nullable"),
    NUMBERED_COLUMN(
            "each site would number the existing rows in its own order",
            "add a nullable column and fill it with UPDATE"),
    VARYING_DEFAULT(
            "its default is not known to be deterministic, so each site could fill existing rows with different values",
            "add it nullable, then ALTER COLUMN ... SET DEFAULT in a second statement and UPDATE the old rows"),
    DEFAULT_FROM_COLUMN(
            "its default reads another column, whose value may differ between sites at the moment that each adds it",
            "add it nullable, then ALTER COLUMN ... SET DEFAULT in a second statement and UPDATE the old rows"),
    OVERSIZED_DEFAULT(
            "its default is too long or too unusual for the proxy to tell that it is the same at every site",
            "add it nullable, then ALTER COLUMN ... SET DEFAULT in a second statement and UPDATE the old rows"),
    VARYING_GENERATED_COLUMN(
            "its expression is not known to be deterministic, so the same row could read differently at each site",
            "compute the value in a view"),
    DROP_COLUMN(
            "rows on their way from other sites still carry the column, and its values would be lost or stop the link",
            "stop using it, and make it INVISIBLE"),
    RENAME_COLUMN(
            "rows on their way from other sites still carry the old name, and their values would miss the column",
            "add a new column and copy the values with UPDATE"),
    REDEFINE_COLUMN(
            "it must restate an existing column in full and in place, or rows on their way from other sites may not fit",
            "change only the default, comment or visibility, or add a new column and copy the values"),
    UNIQUE_KEY(
            "other sites may accept duplicates until they have the key, and those rows would be rejected here",
            "add a non-unique index"),
    PRIMARY_KEY(
            "links find rows by the primary key, so the sites would disagree about which row a change means",
            "create a new table with the right key and copy the rows"),
    FOREIGN_KEY(
            "while the change is on its way, one site would accept or cascade rows that another rejects or keeps", ""),
    CHECK("while the change is on its way, one site would accept rows that another rejects", ""),
    DROP_CONSTRAINT(
            "unless it is a unique key, one site would accept rows that another rejects while the change is on its way",
            ""),
    AUTO_INCREMENT(
            "each site has its own counter, and moving it can make two sites hand out the same id",
            "insert and delete a row with the highest id to skip"),
    CHARACTER_SET(
            "the sites would store and compare the same text differently while the change is on its way",
            "name the character set on each new column"),
    ROW_FORMAT("it changes which rows and keys fit, so one site could accept a row that another rejects", ""),
    CHANGE_ENGINE(
            "unless the table already has this engine, the sites would store and roll back its rows differently",
            "rebuild it with ALTER TABLE ... FORCE"),
    TABLE_OPTION("its effect depends on each site's server, so the sites could end up with different tables", ""),
    VERSIONING("the sites would keep different histories and periods for the same rows", ""),
    DATA_FILES(
            "it swaps rows in or out through files, which the binlog does not record",
            "move the rows with INSERT and DELETE"),
    PARTITION_ROWS(
            "it removes or moves rows without logging them, so rows on their way between sites would survive at only some",
            "move the rows with INSERT and DELETE"),
    REPARTITION(
            "it moves rows between partitions, and one site could accept a row for which another has no partition", ""),
    OTHER_SCHEMA(
            "other sites may still be writing to it, and the triggers that would keep them out cannot leave their database",
            "run CREATE TABLE ... LIKE, INSERT ... SELECT and DROP TABLE"),
    TABLE_TO_PARTITION(
            "other sites may still be writing to the table, and the triggers that would keep them out outlive it",
            "run ADD PARTITION, EXCHANGE PARTITION and DROP TABLE"),
    READ_ONLY_DATABASE("a read-only database stops the links that write to it", "revoke the right to write"),
    IGNORED_ROWS(
            "with IGNORE, each site would choose which rows to drop", "delete those rows first, and leave IGNORE out"),
    SHADOW_TABLE(
            "pt-online-schema-change's copy cannot see other sites' writes in time, and would bring back rows that they delete",
            "send the ALTER TABLE itself, after SET @bdr_coordinate = 1"),
    FENCE("triggers with such a name are the proxy's own", "choose another name"),
    TO_INNODB("the sites would store and roll back its rows differently while the change is on its way", ""),
    UNLOGGED_PARTITION(
            "NO_WRITE_TO_BINLOG and LOCAL keep it out of the binlog, so other sites would never get the partition",
            "leave that word out");

    /** With the longest reason and advice, a refusal still fits the protocol's 512 bytes. */
    static final int MAX_CLAUSE_BYTES = 80;

    private static final String ELLIPSIS = "...";

    private final DdlClass ddlClass;
    private final String reason;
    private final String advice;

    Rule(DdlClass ddlClass, String reason) {
        this.ddlClass = ddlClass;
        this.reason = reason;
        this.advice = "";
    }

    Rule(String reason, String advice) {
        this.ddlClass = NON_REPLICABLE;
        this.reason = reason;
        this.advice = advice;
    }

    Verdict on(String keywords, String name) {
        return on(keywords + " " + name);
    }

    Verdict on(String clause) {
        return new Verdict(ddlClass, shorten(clause), reason, advice, coordination());
    }

    /** Possible if equal tables with equal rows stay equal. */
    private Verdict.Coordination coordination() {
        return switch (this) {
            case DROP_DATABASE,
                    ALTER_DATABASE,
                    REPLACE,
                    TABLE_FROM_QUERY,
                    DROP_TABLE,
                    TRUNCATE,
                    RENAME_TABLE,
                    TRIGGER,
                    REQUIRED_COLUMN,
                    REQUIRED_TIMESTAMP,
                    REQUIRED_GENERATED_COLUMN,
                    DEFAULT_FROM_COLUMN,
                    DROP_COLUMN,
                    RENAME_COLUMN,
                    REDEFINE_COLUMN,
                    UNIQUE_KEY,
                    PRIMARY_KEY,
                    FOREIGN_KEY,
                    CHECK,
                    DROP_CONSTRAINT,
                    AUTO_INCREMENT,
                    CHARACTER_SET,
                    ROW_FORMAT,
                    TO_INNODB,
                    PARTITION_ROWS,
                    REPARTITION -> Verdict.Coordination.POSSIBLE;
            default -> Verdict.Coordination.NONE;
        };
    }

    private static String shorten(String clause) {
        if (clause.getBytes(UTF_8).length <= MAX_CLAUSE_BYTES) {
            return clause;
        }
        var characters = CharBuffer.wrap(clause);
        UTF_8.newEncoder().encode(characters, ByteBuffer.allocate(MAX_CLAUSE_BYTES - ELLIPSIS.length()), true);
        return clause.substring(0, characters.position()) + ELLIPSIS;
    }
}
