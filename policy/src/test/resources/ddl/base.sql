-- Model-written.
-- Base schema for verdicts.tsv and spellings.tsv. One statement per line. Safe to re-run. For throwaway servers only.
-- Run it, then ONE case, on the SAME connection (default schema shop, temporary table scratch).
-- Two cases leave server-wide objects that have no DROP ... IF EXISTS; to repeat them first run
-- DROP TABLESPACE ts_case and DROP RESOURCE GROUP rg_case, ignoring errors.
DROP DATABASE IF EXISTS shop_new;
DROP DATABASE IF EXISTS shop_archive;
DROP DATABASE IF EXISTS shop;
DROP TABLE IF EXISTS mysql.case_extra;
DROP VIEW IF EXISTS sys.case_view;
DROP SERVER IF EXISTS srv_case;
DROP USER IF EXISTS 'case_app'@'localhost', 'case_new'@'localhost';
DROP ROLE IF EXISTS case_role, case_role_new;
CREATE USER 'case_app'@'localhost' ACCOUNT LOCK;
CREATE ROLE case_role;
CREATE DATABASE shop CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci;
CREATE DATABASE shop_archive;
USE shop;
GRANT SELECT ON shop.* TO 'case_app'@'localhost';
CREATE TABLE customers (id BIGINT NOT NULL AUTO_INCREMENT, email VARCHAR(120) NOT NULL, name VARCHAR(80), age INT, score INT NOT NULL DEFAULT 0, tier ENUM('free','pro') DEFAULT 'free', balance DECIMAL(10,2) DEFAULT 0, bio TEXT, attrs JSON, seen_at DATETIME, PRIMARY KEY (id), UNIQUE KEY uq_email (email), KEY ix_name (name));
CREATE TABLE orders (id BIGINT NOT NULL, customer_id BIGINT NOT NULL, referrer_id BIGINT, qty INT NOT NULL DEFAULT 1, note VARCHAR(200), PRIMARY KEY (id), KEY ix_customer (customer_id), CONSTRAINT fk_customer FOREIGN KEY (customer_id) REFERENCES customers (id), CONSTRAINT ck_qty CHECK (qty > 0));
CREATE TABLE places (code CHAR(8) NOT NULL, title VARCHAR(100), pos POINT NOT NULL, PRIMARY KEY (code));
CREATE TABLE audit (id INT NOT NULL, yr INT NOT NULL, msg VARCHAR(100));
CREATE TABLE audit_range (id INT NOT NULL, yr INT NOT NULL, msg VARCHAR(100)) PARTITION BY RANGE (yr) (PARTITION y2023 VALUES LESS THAN (2024), PARTITION y2024 VALUES LESS THAN (2025));
CREATE TABLE zones (id INT NOT NULL PRIMARY KEY) PARTITION BY LIST (id) (PARTITION north VALUES IN (1,2));
CREATE TABLE buckets (id INT NOT NULL PRIMARY KEY) PARTITION BY HASH (id) PARTITIONS 2;
CREATE VIEW v_names AS SELECT id, name FROM customers;
CREATE TRIGGER trg_note BEFORE INSERT ON orders FOR EACH ROW SET NEW.note = TRIM(NEW.note);
CREATE PROCEDURE p_count() SELECT COUNT(*) FROM orders;
CREATE PROCEDURE p_wipe() TRUNCATE TABLE audit;
CREATE FUNCTION f_double(x INT) RETURNS INT DETERMINISTIC RETURN x * 2;
CREATE EVENT ev_purge ON SCHEDULE EVERY 1 DAY DISABLE DO DELETE FROM audit WHERE yr < 2000;
INSERT INTO customers (id, email, name, age) VALUES (1, 'ann@example.test', 'Ann', 30), (2, 'bo@example.test', 'Bo', 41);
INSERT INTO orders (id, customer_id, qty) VALUES (1, 1, 2);
DROP TEMPORARY TABLE IF EXISTS scratch;
CREATE TEMPORARY TABLE scratch (id INT, v INT);
