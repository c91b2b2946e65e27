package io.bdrproxy.it.verify;

/** A schema with an object of every kind that a primary ships. */
final class Definitions {
    static final String[] OF_EVERY_KIND = {
        """
        CREATE TABLE t (id INT AUTO_INCREMENT PRIMARY KEY, a INT DEFAULT 1, name VARCHAR(20) CHARACTER SET utf8 DEFAULT 'x', flag TINYINT(1),
          at TIMESTAMP(3) DEFAULT CURRENT_TIMESTAMP(3) ON UPDATE CURRENT_TIMESTAMP(3), doc JSON, tag VARCHAR(40) DEFAULT (CONCAT('a', 'b')),
          label VARCHAR(30) AS (CONCAT(name, '!')), hidden INT INVISIBLE, KEY by_name (name), KEY down (a DESC, flag),
          CONSTRAINT positive CHECK (a > 0 AND name <> 'none')) COMMENT 'things'""",
        "CREATE TABLE child (id INT PRIMARY KEY, t INT, KEY (t), CONSTRAINT up FOREIGN KEY (t) REFERENCES t (id) ON DELETE CASCADE)",
        "CREATE TABLE parts (id INT PRIMARY KEY) PARTITION BY RANGE (id) (PARTITION early VALUES LESS THAN (10), PARTITION later VALUES LESS THAN (20))",
        "CREATE VIEW v AS SELECT id, 'x' AS mark FROM t",
        "CREATE PROCEDURE p(n INT) SELECT 'a' /* why */",
        "CREATE FUNCTION f(s VARCHAR(9)) RETURNS INT DETERMINISTIC RETURN LENGTH(CONCAT(s, '\\''))"
    };

    private Definitions() {}
}
