-- Model-written in the style of common tools, and model-labelled.
-- One case per "-- case" header, no terminator. ok= lists the servers that accepted it; class= is its class, and
-- mariadb= its class there if that differs. Fixture (schema s):
--   CREATE TABLE p(id int primary key,code varchar(10) not null,unique key(code))
--   CREATE TABLE t(id int not null,a int,b varchar(50),c text,d datetime,j json,pid int,primary key(id),key ia(a),constraint fk foreign key(pid) references p(id),constraint ck check(id>0))
--   CREATE TABLE h(a int not null,g geometry not null)
--   CREATE TABLE r(a int) PARTITION BY RANGE(a)(PARTITION p0 VALUES LESS THAN(10),PARTITION p1 VALUES LESS THAN(20))
--   CREATE TABLE rx(a int)
--   CREATE TABLE hp(a int) PARTITION BY HASH(a) PARTITIONS 4
--   CREATE VIEW v AS SELECT 1 a
--   CREATE PROCEDURE q0() DO 1
-- case 1 ok=mysql84,mysql9,mariadb class=replicable
CREATE TABLE `n` (
  `id` bigint unsigned NOT NULL AUTO_INCREMENT,
  `email` varchar(255) CHARACTER SET utf8mb4 COLLATE utf8mb4_unicode_ci NOT NULL DEFAULT '',
  `ts` timestamp NULL DEFAULT CURRENT_TIMESTAMP ON UPDATE CURRENT_TIMESTAMP,
  PRIMARY KEY (`id`),
  UNIQUE KEY `u` (`email`)
) ENGINE=InnoDB AUTO_INCREMENT=42 DEFAULT CHARSET=utf8mb4 COLLATE=utf8mb4_unicode_ci
-- case 2 ok=mysql84,mysql9,mariadb class=replicable
CREATE TABLE n (ID bigint(20) unsigned NOT NULL auto_increment, post_name varchar(200) NOT NULL default '', post_content longtext NOT NULL, PRIMARY KEY  (ID), KEY post_name (post_name(191))) DEFAULT CHARACTER SET utf8mb4 COLLATE utf8mb4_unicode_520_ci
-- case 3 ok=mysql84,mysql9,mariadb class=replicable
CREATE TABLE `n` (`id` bigint NOT NULL AUTO_INCREMENT PRIMARY KEY, `name` varchar(255), `created_at` datetime(6) NOT NULL, INDEX `index_n_on_name` (`name`)) ENGINE=InnoDB
-- case 4 ok=mysql84,mysql9,mariadb class=replicable
CREATE TABLE `n` (`id` integer AUTO_INCREMENT NOT NULL PRIMARY KEY, `n` integer UNSIGNED NOT NULL CHECK (`n` >= 0), `ok` bool NOT NULL, `x` double precision NULL)
-- case 5 ok=mysql84,mysql9,mariadb class=replicable
CREATE TABLE IF NOT EXISTS s.n (id int primary key) ROW_FORMAT=COMPRESSED KEY_BLOCK_SIZE=8 STATS_PERSISTENT=1 COMMENT='it''s'
-- case 6 ok=mysql84,mysql9,mariadb class=replicable
CREATE TABLE n (id int, pid int, CONSTRAINT f2 FOREIGN KEY (pid) REFERENCES p (id) ON DELETE SET NULL ON UPDATE CASCADE)
-- case 7 ok=mysql84,mysql9,mariadb class=replicable
CREATE TABLE n (id int, pid int, FOREIGN KEY fk_i (pid) REFERENCES p (id) MATCH SIMPLE ON DELETE NO ACTION)
-- case 8 ok=mysql84,mysql9,mariadb class=replicable
CREATE TABLE n (a int, b int GENERATED ALWAYS AS (a*2) STORED, c int AS (a+1) VIRTUAL)
-- case 9 ok=mysql84,mysql9,mariadb class=replicable
CREATE TABLE n (j json, k varchar(20) GENERATED ALWAYS AS (json_unquote(json_extract(`j`,_utf8mb4'$.k'))) VIRTUAL, KEY (k))
-- case 10 ok=mysql84,mysql9 class=replicable
CREATE TABLE n (j json, k int AS (j->>'$.k') STORED NOT NULL)
-- case 11 ok=mysql84,mysql9 class=replicable
CREATE TABLE n (id int primary key, a text, FULLTEXT KEY ft (a) /*!50100 WITH PARSER `ngram` */ )
-- case 12 ok=mysql84,mysql9 class=replicable
CREATE TABLE n (id int primary key, a text, FULLTEXT INDEX ft (a) WITH PARSER ngram)
-- case 13 ok=mysql84,mysql9,mariadb class=replicable
CREATE TABLE n (g point NOT NULL /*!80003 SRID 4326 */, SPATIAL KEY sp (g))
-- case 14 ok=mysql84,mysql9 class=replicable
CREATE TABLE n (g geometry NOT NULL SRID 0, m multipolygon, SPATIAL INDEX (g))
-- case 15 ok=mysql84,mysql9,mariadb class=replicable
CREATE TABLE n (e enum('a','b''c') NOT NULL DEFAULT 'a', s set('x','y') DEFAULT 'x,y', b bit(3) DEFAULT b'101', y year, z int(5) unsigned zerofill)
-- case 16 ok=mysql84,mysql9,mariadb class=replicable
CREATE TABLE n (id binary(16) DEFAULT (unhex(replace(uuid(),'-',''))), d date DEFAULT (curdate() + interval 1 year))
-- case 17 ok=mysql84,mysql9,mariadb class=replicable
CREATE TABLE n (a int, b int INVISIBLE)
-- case 18 ok=mysql84,mysql9 class=replicable
CREATE TABLE n (a int, KEY i (a DESC) COMMENT 'x' INVISIBLE)
-- case 19 ok=mysql84,mysql9 class=replicable
CREATE TABLE n (a varchar(20), KEY i ((lower(a))))
-- case 20 ok=mysql84,mysql9 class=replicable
CREATE TABLE n (j json, KEY mv ((CAST(j->'$.z' AS UNSIGNED ARRAY))))
-- case 21 ok=mysql84,mysql9 class=replicable
CREATE TABLE n (a int, CONSTRAINT c1 CHECK (a > 0) NOT ENFORCED)
-- case 22 ok=mysql84,mysql9,mariadb class=nonreplicable
CREATE TABLE n (a int, KEY i USING BTREE (a), UNIQUE KEY u (a) USING HASH) ENGINE=MEMORY
-- case 23 ok=mysql84,mysql9,mariadb class=replicable
CREATE TABLE n (a national varchar(10), b char(3) binary, c long varchar, d serial, e dec(5,2), f mediumint signed, g varbinary(9) DEFAULT 0x00)
-- case 24 ok=mysql84,mysql9,mariadb class=replicable
CREATE TABLE n (a varchar(9) COMMENT 'it\'s', b varchar(9) DEFAULT "x", c decimal(9,2) DEFAULT -1.5)
-- case 25 ok=mysql84,mysql9,mariadb class=replicable
CREATE TABLE n (status int, value int, comment text, type int, end int, start int, date date, user int, top int, offset_ int, 1st int, `a``b` int)
-- case 26 ok=mysql84,mysql9,mariadb class=replicable
CREATE TABLE 订单 (名称 varchar(9) COMMENT '名字')
-- case 27 ok=mysql84,mysql9,mariadb class=replicable
CREATE TABLE n (a int, # note
 b int -- other
)
-- case 28 ok=mysql84,mysql9,mariadb class=replicable
CREATE TABLE n (a int) /*!50100 TABLESPACE `innodb_system` */ ENGINE=InnoDB /*!80016 DEFAULT CHARSET=latin1 */
-- case 29 ok=mysql84,mysql9,mariadb class=replicable
CREATE TABLE n (a int) ENGINE = InnoDB, DEFAULT CHARSET = utf8mb4, MAX_ROWS = 10, AVG_ROW_LENGTH = 5
-- case 30 ok=mysql84,mysql9,mariadb class=replicable
CREATE TABLE n (d date) PARTITION BY RANGE (year(d)) (PARTITION p0 VALUES LESS THAN (2020) ENGINE = InnoDB, PARTITION pm VALUES LESS THAN MAXVALUE ENGINE = InnoDB)
-- case 31 ok=mysql84,mysql9,mariadb class=replicable
CREATE TABLE n (d date) ENGINE=InnoDB
/*!50100 PARTITION BY RANGE (to_days(`d`))
(PARTITION p0 VALUES LESS THAN (738000) ENGINE = InnoDB) */
-- case 32 ok=mysql84,mysql9,mariadb class=replicable
CREATE TABLE n (a int, b int) PARTITION BY RANGE COLUMNS(a,b) (PARTITION p0 VALUES LESS THAN (1,2), PARTITION p1 VALUES LESS THAN (MAXVALUE,MAXVALUE))
-- case 33 ok=mysql84,mysql9,mariadb class=replicable
CREATE TABLE n (a int) PARTITION BY LIST (a) (PARTITION p0 VALUES IN (1,2,NULL))
-- case 34 ok=mysql84,mysql9,mariadb class=replicable
CREATE TABLE n (a int primary key) PARTITION BY LINEAR KEY () PARTITIONS 4
-- case 35 ok=mysql84,mysql9,mariadb class=replicable
CREATE TABLE n (a int, b int) PARTITION BY RANGE (a) SUBPARTITION BY HASH (b) SUBPARTITIONS 2 (PARTITION p0 VALUES LESS THAN (5))
-- case 36 ok=mysql84,mysql9,mariadb class=replicable
CREATE TABLE n LIKE t
-- case 37 ok=mysql84,mysql9,mariadb class=replicable
CREATE TABLE n (LIKE t)
-- case 38 ok=mysql84,mysql9,mariadb class=nonreplicable
CREATE TABLE n AS SELECT * FROM t
-- case 39 ok=mysql84,mysql9,mariadb class=nonreplicable
CREATE TABLE n (x int) ENGINE=InnoDB SELECT a FROM t
-- case 40 ok=mysql84,mysql9,mariadb class=nonreplicable
CREATE TABLE n IGNORE AS WITH c AS (SELECT 1 a) SELECT * FROM c
-- case 41 ok=mysql84,mysql9 class=nonreplicable
CREATE TABLE n AS TABLE t
-- case 42 ok=mysql84,mysql9,mariadb class=unmanaged
CREATE TEMPORARY TABLE IF NOT EXISTS n (a int)
-- case 43 ok=mysql84,mysql9,mariadb class=unmanaged
CREATE /*!32302 TEMPORARY */ TABLE n (a int)
-- case 44 ok=mysql9 class=replicable
CREATE TABLE n (v VECTOR(3))
-- case 45 ok=mysql84,mysql9,mariadb class=replicable
ALTER TABLE t ADD COLUMN x int
-- case 46 ok=mysql84,mysql9,mariadb class=replicable
ALTER TABLE t ADD x varchar(10) NOT NULL DEFAULT '' COMMENT 'c' AFTER a
-- case 47 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE t ADD COLUMN x int NOT NULL FIRST
-- case 48 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE t ADD (x int, y int NOT NULL)
-- case 49 ok=mysql84,mysql9,mariadb class=replicable
ALTER TABLE t ADD COLUMN (x int, y int DEFAULT 1)
-- case 50 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE t ADD x int UNIQUE
-- case 51 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE t ADD x int /*!50000 NOT NULL UNIQUE */
-- case 52 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE t ADD x int /*!50000 , DROP COLUMN b */
-- case 53 ok=mysql84,mysql9,mariadb class=replicable mariadb=nonreplicable
ALTER TABLE t ADD x int /*M! , DROP COLUMN b */
-- case 54 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE t ADD x int DEFAULT (1--1), DROP COLUMN b
-- case 55 ok=mysql84,mysql9,mariadb class=replicable
ALTER TABLE t ADD x int COMMENT 'a\', DROP COLUMN b -- '
-- case 56 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE t ADD x int COMMENT 'a\\', DROP COLUMN b -- '
-- case 57 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE t ADD x int # note
, DROP COLUMN b
-- case 58 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE t ADD x int


, DROP COLUMN b
-- case 59 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE t ADD x int, ENGINE=InnoDB, DROP COLUMN b
-- case 60 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE t ADD x int, FORCE, DROP COLUMN b
-- case 61 ok=mysql84,mysql9,mariadb class=replicable
ALTER TABLE t ADD x int, ORDER BY a
-- case 62 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE rx ADD x int PARTITION BY HASH(x)
-- case 63 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE h ADD x SERIAL
-- case 64 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE h ADD x int KEY
-- case 65 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE h ADD x int NOT NULL AUTO_INCREMENT PRIMARY KEY FIRST
-- case 66 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE t ADD x int REFERENCES p(id)
-- case 67 ok=mysql84,mysql9,mariadb class=replicable
ALTER TABLE t ADD x int AS (a+1) STORED
-- case 68 ok=mysql84,mysql9,mariadb class=replicable
ALTER TABLE t ADD x datetime(3) NOT NULL DEFAULT CURRENT_TIMESTAMP(3) ON UPDATE CURRENT_TIMESTAMP(3)
-- case 69 ok=mysql84,mysql9,mariadb class=replicable
ALTER TABLE t ADD x int, ALGORITHM=INSTANT
-- case 70 ok=mysql84,mysql9,mariadb class=replicable
ALTER TABLE t ADD INDEX ib (b(10), a DESC), ALGORITHM=INPLACE, LOCK=NONE
-- case 71 ok=mysql84,mysql9,mariadb class=replicable
ALTER TABLE t ALGORITHM INPLACE, LOCK NONE, ADD KEY (b)
-- case 72 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE t ADD UNIQUE (b)
-- case 73 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE t ADD CONSTRAINT u UNIQUE KEY (b)
-- case 74 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE t ADD UNIQUE INDEX u USING BTREE (b)
-- case 75 ok=mysql84,mysql9,mariadb class=replicable
ALTER TABLE t ADD FULLTEXT INDEX ft (c)
-- case 76 ok=mysql84,mysql9,mariadb class=replicable
ALTER TABLE t ADD FULLTEXT (b, c)
-- case 77 ok=mysql84,mysql9,mariadb class=replicable
ALTER TABLE h ADD SPATIAL INDEX sp (g)
-- case 78 ok=mysql84,mysql9 class=replicable
ALTER TABLE t ADD INDEX fx ((a+1))
-- case 79 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE h ADD PRIMARY KEY (a)
-- case 80 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE t DROP PRIMARY KEY, ADD PRIMARY KEY (id, a)
-- case 81 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE `t` ADD CONSTRAINT `fk_rails_1`
FOREIGN KEY (`a`)
  REFERENCES `p` (`id`)
 ON DELETE CASCADE
-- case 82 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE t DROP FOREIGN KEY fk
-- case 83 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE t ADD CONSTRAINT c2 CHECK (a BETWEEN 1 AND 9)
-- case 84 ok=mysql84,mysql9 class=nonreplicable
ALTER TABLE t DROP CHECK ck
-- case 85 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE t DROP CONSTRAINT ck
-- case 86 ok=mysql84,mysql9 class=nonreplicable
ALTER TABLE t ALTER CHECK ck NOT ENFORCED
-- case 87 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE t DROP b, DROP COLUMN c
-- case 88 ok=mysql84,mysql9,mariadb class=replicable
ALTER TABLE t DROP INDEX ia
-- case 89 ok=mysql84,mysql9,mariadb class=replicable
ALTER TABLE t DROP KEY ia
-- case 90 ok=mysql84,mysql9,mariadb class=replicable
ALTER TABLE t MODIFY b varchar(50) DEFAULT 'x' COMMENT 'y'
-- case 91 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE t MODIFY COLUMN b varchar(99) CHARACTER SET latin1 COLLATE latin1_bin NOT NULL AFTER id
-- case 92 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE t MODIFY a bigint unsigned
-- case 93 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE t CHANGE b b2 varchar(50) NULL
-- case 94 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE t CHANGE COLUMN `b` `b` varchar(50) DEFAULT NULL FIRST
-- case 95 ok=mysql84,mysql9,mariadb class=replicable
ALTER TABLE t ALTER COLUMN a SET DEFAULT 5
-- case 96 ok=mysql84,mysql9,mariadb class=replicable
ALTER TABLE t ALTER a SET DEFAULT (1+1)
-- case 97 ok=mysql84,mysql9,mariadb class=replicable
ALTER TABLE t ALTER a DROP DEFAULT
-- case 98 ok=mysql84,mysql9 class=replicable
ALTER TABLE t ALTER COLUMN a SET INVISIBLE
-- case 99 ok=mysql84,mysql9 class=replicable
ALTER TABLE t ALTER INDEX ia INVISIBLE
-- case 100 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE t RENAME COLUMN b TO b2
-- case 101 ok=mysql84,mysql9,mariadb class=replicable
ALTER TABLE t RENAME INDEX ia TO ib
-- case 102 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE t RENAME TO n
-- case 103 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE t RENAME AS s.n
-- case 104 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE t RENAME n
-- case 105 ok=mysql84,mysql9,mariadb class=replicable
ALTER TABLE t COMMENT = 'x'
-- case 106 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE t COMMENT 'x' AUTO_INCREMENT 5
-- case 107 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE t AUTO_INCREMENT = 100
-- case 108 ok=mysql84,mysql9,mariadb class=unmanaged
ALTER TABLE t ENGINE=InnoDB
-- case 109 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE t ROW_FORMAT=DYNAMIC
-- case 110 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE t CONVERT TO CHARACTER SET utf8mb4 COLLATE utf8mb4_bin
-- case 111 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE t DEFAULT CHARACTER SET = utf8mb4
-- case 112 ok=mysql84,mysql9,mariadb class=unmanaged
ALTER TABLE t STATS_AUTO_RECALC=0, STATS_SAMPLE_PAGES=9
-- case 113 ok=mysql84,mysql9,mariadb class=unmanaged
/*!40000 ALTER TABLE `t` DISABLE KEYS */
-- case 114 ok=mysql84,mysql9,mariadb class=unmanaged
ALTER TABLE t ENABLE KEYS
-- case 115 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE h DISCARD TABLESPACE
-- case 116 ok=mysql84,mysql9,mariadb class=replicable
alter /* gh-ost */ table `s`.`t` add column x int not null default 0
-- case 117 ok=mysql84,mysql9,mariadb class=replicable
ALTER TABLE r ADD PARTITION (PARTITION p2 VALUES LESS THAN (30))
-- case 118 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE hp ADD PARTITION PARTITIONS 2
-- case 119 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE r DROP PARTITION p0
-- case 120 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE r TRUNCATE PARTITION p0, p1
-- case 121 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE r REORGANIZE PARTITION p1 INTO (PARTITION p1 VALUES LESS THAN (15), PARTITION p2 VALUES LESS THAN (20))
-- case 122 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE r EXCHANGE PARTITION p0 WITH TABLE rx
-- case 123 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE hp COALESCE PARTITION 2
-- case 124 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE r REMOVE PARTITIONING
-- case 125 ok=mysql84,mysql9,mariadb class=not-ddl
ALTER TABLE r ANALYZE PARTITION ALL
-- case 126 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER TABLE rx PARTITION BY HASH(a) PARTITIONS 2
-- case 127 ok=mysql84,mysql9,mariadb class=replicable
CREATE INDEX i ON t (b(10))
-- case 128 ok=mysql84,mysql9,mariadb class=nonreplicable
CREATE UNIQUE INDEX i ON s.t (a, b DESC)
-- case 129 ok=mysql84,mysql9,mariadb class=replicable
CREATE INDEX i USING BTREE ON t (a) COMMENT 'x' ALGORITHM=INPLACE LOCK=NONE
-- case 130 ok=mysql84,mysql9,mariadb class=replicable
CREATE FULLTEXT INDEX i ON t (c)
-- case 131 ok=mysql84,mysql9,mariadb class=replicable
CREATE SPATIAL INDEX i ON h (g)
-- case 132 ok=mysql84,mysql9 class=replicable
CREATE INDEX i ON t ((a*2))
-- case 133 ok=mysql84,mysql9,mariadb class=replicable
DROP INDEX ia ON t
-- case 134 ok=mysql84,mysql9 class=replicable
DROP INDEX `ia` ON `s`.`t` ALGORITHM=INPLACE LOCK=NONE
-- case 135 ok=mysql84,mysql9,mariadb class=nonreplicable
DROP TABLE IF EXISTS `t`, h CASCADE
-- case 136 ok=mysql84,mysql9,mariadb class=nonreplicable
DROP TABLES h, rx
-- case 137 ok=mysql84,mysql9,mariadb class=unmanaged
DROP TEMPORARY TABLE IF EXISTS n
-- case 138 ok=mysql84,mysql9,mariadb class=nonreplicable
DROP TABLE `h` /* generated by server */
-- case 139 ok=mysql84,mysql9,mariadb class=nonreplicable
TRUNCATE h
-- case 140 ok=mysql84,mysql9,mariadb class=nonreplicable
TRUNCATE TABLE s.h
-- case 141 ok=mysql84,mysql9,mariadb class=nonreplicable
rename /* gh-ost */ table `s`.`h` to `s`.`_h_del`, `s`.`rx` to `s`.`h`
-- case 142 ok=mysql84,mysql9,mariadb class=replicable
CREATE DATABASE /*!32312 IF NOT EXISTS*/ `s2` /*!40100 DEFAULT CHARACTER SET utf8mb4 */ /*!80016 DEFAULT ENCRYPTION='N' */
-- case 143 ok=mysql84,mysql9,mariadb class=replicable
CREATE DATABASE IF NOT EXISTS s2 DEFAULT CHARACTER SET utf8mb4 COLLATE utf8mb4_bin
-- case 144 ok=mysql84,mysql9,mariadb class=replicable
CREATE SCHEMA s2 CHARSET latin1
-- case 145 ok=mysql84,mysql9,mariadb class=nonreplicable
ALTER DATABASE s CHARACTER SET utf8mb4
-- case 146 ok=mysql84,mysql9,mariadb class=nonreplicable
DROP DATABASE IF EXISTS s2
-- case 147 ok=mysql84,mysql9,mariadb class=nonreplicable
DROP SCHEMA IF EXISTS s2
-- case 148 ok=mysql84,mysql9,mariadb class=replicable
CREATE VIEW n AS SELECT a, count(*) c FROM t GROUP BY a WITH ROLLUP
-- case 149 ok=mysql84,mysql9,mariadb class=replicable
CREATE OR REPLACE VIEW n (x) AS SELECT a FROM t WHERE a>0 WITH CASCADED CHECK OPTION
-- case 150 ok=mysql84,mysql9,mariadb class=replicable
CREATE ALGORITHM=UNDEFINED DEFINER=`root`@`localhost` SQL SECURITY DEFINER VIEW `n` AS select `t`.`a` AS `a` from `t`
-- case 151 ok=mysql84,mysql9,mariadb class=replicable
/*!50001 CREATE ALGORITHM=UNDEFINED */
/*!50013 DEFINER=`root`@`localhost` SQL SECURITY DEFINER */
/*!50001 VIEW `n` AS select 1 AS `a` */
-- case 152 ok=mysql84,mysql9,mariadb class=replicable
CREATE DEFINER=CURRENT_USER SQL SECURITY INVOKER VIEW n AS SELECT 1
-- case 153 ok=mysql84,mysql9,mariadb class=replicable
ALTER VIEW v AS SELECT 2 a
-- case 154 ok=mysql84,mysql9,mariadb class=replicable
ALTER ALGORITHM=MERGE VIEW v AS SELECT a FROM t
-- case 155 ok=mysql84,mysql9,mariadb class=replicable
DROP VIEW IF EXISTS v, n
-- case 156 ok=mysql84,mysql9,mariadb class=nonreplicable
CREATE TRIGGER g BEFORE INSERT ON t FOR EACH ROW SET NEW.a = 1
-- case 157 ok=mysql84,mysql9,mariadb class=nonreplicable
CREATE DEFINER=`root`@`localhost` TRIGGER g AFTER UPDATE ON t FOR EACH ROW BEGIN IF NEW.a <> OLD.a THEN INSERT INTO rx VALUES (NEW.a); END IF; END
-- case 158 ok=mysql84,mysql9,mariadb class=nonreplicable
/*!50003 CREATE*/ /*!50017 DEFINER=`root`@`localhost`*/ /*!50003 TRIGGER `g` BEFORE INSERT ON `t` FOR EACH ROW SET NEW.a=1 */
-- case 159 ok=mysql84,mysql9,mariadb class=nonreplicable
CREATE TRIGGER `pt_osc_s_t_del` AFTER DELETE ON `s`.`t` FOR EACH ROW BEGIN DECLARE CONTINUE HANDLER FOR 1146 begin end; DELETE IGNORE FROM `s`.`rx` WHERE `s`.`rx`.`a` <=> OLD.`id`; END
-- case 160 ok=mysql84,mysql9,mariadb class=nonreplicable
DROP TRIGGER IF EXISTS s.g
-- case 161 ok=mysql84,mysql9,mariadb class=replicable
CREATE PROCEDURE q(IN a int, OUT b int) BEGIN DECLARE x int DEFAULT 0; l: LOOP SET x=x+1; IF x>a THEN LEAVE l; END IF; END LOOP l; SET b=x; END
-- case 162 ok=mysql84,mysql9,mariadb class=replicable
CREATE DEFINER=`root`@`localhost` PROCEDURE `q`() READS SQL DATA SELECT 1
-- case 163 ok=mysql84,mysql9,mariadb class=replicable
CREATE FUNCTION f(a int) RETURNS int DETERMINISTIC RETURN a+1
-- case 164 ok=mysql84,mysql9,mariadb class=replicable
ALTER PROCEDURE q0 COMMENT 'x'
-- case 165 ok=mysql84,mysql9,mariadb class=replicable
DROP PROCEDURE IF EXISTS q
-- case 166 ok=mysql84,mysql9,mariadb class=replicable
DROP FUNCTION IF EXISTS f
-- case 167 ok=mysql84,mysql9,mariadb class=unmanaged
CREATE EVENT e ON SCHEDULE EVERY 1 DAY STARTS '2037-01-01' DISABLE DO DELETE FROM rx
-- case 168 ok=mysql84,mysql9,mariadb class=unmanaged
DROP EVENT IF EXISTS e
-- case 169 ok=mysql84,mysql9,mariadb class=unmanaged
CREATE USER IF NOT EXISTS 'pc'@'%' IDENTIFIED BY 'x'
-- case 170 ok=mysql84,mysql9,mariadb class=unmanaged
GRANT SELECT, INSERT ON s.* TO 'pc'@'%'
-- case 171 ok=mysql84,mysql9,mariadb class=unmanaged
OPTIMIZE TABLE h
-- case 172 ok=mysql84,mysql9 class=not-ddl
ANALYZE TABLE h UPDATE HISTOGRAM ON a
-- case 173 ok=mariadb class=replicable
ALTER TABLE t ADD COLUMN IF NOT EXISTS x int
-- case 174 ok=mariadb class=replicable
ALTER TABLE t ADD INDEX IF NOT EXISTS i (b)
-- case 175 ok=mariadb class=nonreplicable
ALTER TABLE t DROP COLUMN IF EXISTS b, DROP INDEX IF EXISTS ia
-- case 176 ok=mariadb class=nonreplicable
ALTER TABLE IF EXISTS t MODIFY COLUMN IF EXISTS a bigint
-- case 177 ok=mariadb class=replicable
ALTER ONLINE TABLE t ADD x int
-- case 178 ok=mariadb class=nonreplicable
ALTER IGNORE TABLE t ADD UNIQUE (a)
-- case 179 ok=mariadb class=replicable
ALTER TABLE t NOWAIT ADD x int
-- case 180 ok=mariadb class=replicable
ALTER TABLE t ALTER INDEX ia IGNORED
-- case 181 ok=mariadb class=nonreplicable
ALTER TABLE rx ADD SYSTEM VERSIONING
-- case 182 ok=mariadb class=replicable
CREATE INDEX IF NOT EXISTS i ON t (a)
-- case 183 ok=mariadb class=replicable
CREATE OR REPLACE INDEX ia ON t (b)
-- case 184 ok=mariadb class=replicable
DROP INDEX IF EXISTS ia ON t
-- case 185 ok=mariadb class=nonreplicable
CREATE OR REPLACE TABLE h (a uuid, b inet6, c text COMPRESSED)
-- case 186 ok=mariadb class=replicable
CREATE TABLE n (a int, b int AS (a) PERSISTENT) WITH SYSTEM VERSIONING
-- case 187 ok=mariadb class=replicable
CREATE TABLE n (s date, e date, PERIOD FOR p(s,e)) `PAGE_COMPRESSED`='ON'
-- case 188 ok=mariadb class=nonreplicable
CREATE SEQUENCE q START WITH 1 INCREMENT BY 2 CACHE 10
-- case 189 ok=mariadb class=nonreplicable
SET STATEMENT lock_wait_timeout=5 FOR ALTER TABLE t DROP b
