package io.bdrproxy.policy.ddl;

import io.bdrproxy.policy.ddl.Column.Nullability;
import io.bdrproxy.policy.lex.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads a column's definition, and stops at the first word that is no known part of one. */
final class ColumnReader {
    private static final Set<String> TYPES = Words.of("""
            BIGINT BINARY BIT BLOB BOOL BOOLEAN CHAR CHARACTER CLOB DATE DATETIME DEC DECIMAL DOUBLE ENUM FIXED FLOAT
            FLOAT4 FLOAT8 GEOMCOLLECTION GEOMETRY GEOMETRYCOLLECTION INET4 INET6 INT INT1 INT2 INT3 INT4 INT8 INTEGER
            JSON LINESTRING LONG LONGBLOB LONGTEXT MEDIUMBLOB MEDIUMINT MEDIUMTEXT MIDDLEINT MULTILINESTRING MULTIPOINT
            MULTIPOLYGON NATIONAL NCHAR NUMBER NUMERIC NVARCHAR POINT POLYGON RAW REAL SERIAL SET SMALLINT
            SQL_TSI_YEAR TEXT TIME TIMESTAMP TINYBLOB TINYINT TINYTEXT UUID VARBINARY VARCHAR VARCHAR2 VARCHARACTER
            VECTOR XMLTYPE YEAR""");
    private static final Set<String> TYPE_SCHEMAS = Words.of("MARIADB_SCHEMA MAXDB_SCHEMA ORACLE_SCHEMA");
    private static final Set<String> TYPE_SECOND_WORDS =
            Words.of("CHAR CHARACTER PRECISION VARBINARY VARCHAR VARCHARACTER VARYING");
    private static final Set<String> FLAGS = Words.of("ASCII BINARY BYTE SIGNED UNICODE UNSIGNED ZEROFILL");
    private static final Set<String> WITH_VALUE = Words.of("""
            COLLATE COLUMN_FORMAT ENGINE_ATTRIBUTE REF_SYSTEM_ID SECONDARY_ENGINE_ATTRIBUTE SRID STORAGE""");

    private final Cursor cursor;
    private final List<Term> shape = new ArrayList<>();
    private Nullability nullability = Nullability.UNSTATED;
    private @Nullable Expression defaultValue;
    private boolean autoIncrement;
    private boolean onUpdate;
    private @Nullable Expression generation;
    private boolean materialized;
    private @Nullable Expression check;
    private @Nullable Rule constraint;

    private ColumnReader(Cursor cursor) {
        this.cursor = cursor;
    }

    static Column read(Cursor cursor) {
        return new ColumnReader(cursor).read();
    }

    private Column read() {
        String name = cursor.columnName();
        String type = type();
        boolean more = true;
        while (more) {
            more = shapeAttribute() || valueAttribute() || constraint();
        }
        return new Column(
                name,
                type,
                shape,
                nullability,
                defaultValue,
                autoIncrement,
                onUpdate,
                generation,
                materialized,
                check,
                constraint);
    }

    private String type() {
        if (cursor.atAny(TYPE_SCHEMAS) && cursor.peek(1).is('.')) {
            keep(2);
        }
        cursor.require(cursor.atAny(TYPES));
        String type = cursor.peek().keyword();
        keep(1);
        if (type.equals("SERIAL")) {
            serial();
        }
        while (cursor.atAny(TYPE_SECOND_WORDS) && !cursor.peek(1).is("SET")) {
            keep(1);
        }
        if (cursor.peek().is('(')) {
            do {
                keep(1);
                do {
                    Term argument = Term.read(cursor);
                    cursor.require(argument.kind() == Term.Kind.LITERAL);
                    shape.add(argument);
                } while (cursor.peek().kind() == Kind.STRING);
            } while (cursor.peek().is(','));
            cursor.require(cursor.peek().is(')'));
            keep(1);
        }
        return type;
    }

    private boolean shapeAttribute() {
        if (cursor.atAny(FLAGS)) {
            keep(1);
        } else if (TableOption.acceptCharacterSet(cursor)) {
            shape.add(Term.word("CHARSET"));
            keepValue();
        } else if (cursor.atAny(WITH_VALUE) || cursor.at("COMPRESSED")) {
            boolean needsValue = cursor.atAny(WITH_VALUE);
            keep(1);
            if (needsValue || cursor.peek().is('=')) {
                keepValue();
            }
        } else if (cursor.at("NOT", "SECONDARY")) {
            keep(2);
        } else if (cursor.at("WITH", "SYSTEM", "VERSIONING") || cursor.at("WITHOUT", "SYSTEM", "VERSIONING")) {
            keep(3);
        } else if (cursor.accept("GENERATED", "ALWAYS", "AS") || cursor.accept("AS")) {
            generated();
        } else {
            return false;
        }
        return true;
    }

    private void generated() {
        if (cursor.accept("ROW", "START") || cursor.accept("ROW", "END")) {
            constraint = Rule.VERSIONING;
            return;
        }
        cursor.require(generation == null);
        generation = keepExpression("AS");
        materialized = cursor.acceptOneOf("STORED", "PERSISTENT");
        cursor.accept("VIRTUAL");
        shape.add(Term.word(materialized ? "STORED" : "VIRTUAL"));
    }

    private boolean valueAttribute() {
        if (cursor.accept("NOT", "NULL")) {
            cursor.accept("ENABLE");
            nullability = Nullability.NOT_NULL;
        } else if (cursor.accept("NULL")) {
            nullability = Nullability.NULL;
        } else if (cursor.accept("DEFAULT")) {
            Expression earlier = defaultValue;
            defaultValue = Expression.readDefault(cursor);
            // Which of two defaults wins depends on the server and on their kinds.
            cursor.require(earlier == null || earlier.equals(defaultValue));
        } else if (cursor.accept("ON", "UPDATE")) {
            cursor.require(Expression.readDefault(cursor).isCurrentTimestamp());
            onUpdate = true;
        } else if (cursor.accept("AUTO_INCREMENT")) {
            autoIncrement = true;
            nullability = Nullability.NOT_NULL;
        } else if (cursor.accept("SERIAL", "DEFAULT", "VALUE")) {
            serial();
        } else if (cursor.accept("COMMENT")) {
            cursor.optionValue();
        } else {
            return cursor.acceptOneOf("VISIBLE", "INVISIBLE");
        }
        return true;
    }

    private void serial() {
        autoIncrement = true;
        nullability = Nullability.NOT_NULL;
        constraint = Rule.UNIQUE_KEY;
    }

    private boolean constraint() {
        if (cursor.accept("CONSTRAINT") && !cursor.at("CHECK") && !cursor.at("REFERENCES")) {
            cursor.name();
        }
        if (cursor.accept("UNIQUE")) {
            cursor.accept("KEY");
            constraint = Rule.UNIQUE_KEY;
        } else if (cursor.accept("PRIMARY", "KEY") || cursor.accept("KEY")) {
            constraint = Rule.PRIMARY_KEY;
        } else if (cursor.at("REFERENCES")) {
            cursor.skipItem();
            constraint = Rule.FOREIGN_KEY;
        } else if (check == null && cursor.accept("CHECK")) {
            check = keepExpression("CHECK");
            constraint = constraint == null ? Rule.CHECK : constraint;
        } else {
            return check != null && (cursor.accept("ENFORCED") || cursor.accept("NOT", "ENFORCED"));
        }
        return true;
    }

    private Expression keepExpression(String keyword) {
        Expression expression = Expression.readBracketed(cursor);
        shape.add(Term.word(keyword));
        shape.addAll(expression.terms());
        return expression;
    }

    private void keepValue() {
        if (cursor.peek().is('=')) {
            keep(1);
        }
        cursor.require(cursor.peek().isName() || cursor.peek().kind() == Kind.STRING);
        keep(1);
    }

    private void keep(int count) {
        for (int i = 0; i < count; i++) {
            shape.add(Term.take(cursor));
        }
    }
}
