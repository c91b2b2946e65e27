ALTER TABLE customers ADD COLUMN note VARCHAR(200) NULL;
CREATE INDEX by_name ON customers (name);

SET @widen = 'ALTER TABLE customers ADD COLUMN visits INT NOT NULL DEFAULT 0';
PREPARE widen FROM @widen;
EXECUTE widen;
DEALLOCATE PREPARE widen;

DELIMITER //
CREATE PROCEDURE visit(IN who BIGINT)
BEGIN
    UPDATE customers SET visits = visits + 1 WHERE id = who;
    SELECT visits FROM customers WHERE id = who;
END //
DELIMITER ;
