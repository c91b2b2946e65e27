CREATE TABLE customers (id INT PRIMARY KEY AUTO_INCREMENT, name VARCHAR(80) NOT NULL UNIQUE, photo LONGBLOB)
    CHARACTER SET utf8mb4;
CREATE TABLE orders (
    id INT PRIMARY KEY, customer INT NOT NULL, total DECIMAL(12, 2), placed DATETIME(6),
    FOREIGN KEY (customer) REFERENCES customers (id));
CREATE VIEW totals AS SELECT customer, SUM(total) AS total FROM orders GROUP BY customer;
CREATE TRIGGER rounded BEFORE INSERT ON orders FOR EACH ROW SET NEW.total = ROUND(NEW.total, 1);
DELIMITER //
CREATE PROCEDURE report() BEGIN SELECT COUNT(*) FROM customers; SELECT * FROM totals; END //
DELIMITER ;
INSERT INTO customers VALUES
    (1, 'Zoë 🛒', X'00FF275C0A1A'), (2, 'it''s; DROP TABLE orders; -- \\', REPEAT(X'FE00', 1000000)), (3, '', NULL);
INSERT INTO orders VALUES (1, 1, 9.99, '2024-02-29 23:59:59.999999'), (2, 1, -0.51, NULL);
