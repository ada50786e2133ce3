CREATE TABLE customer (id INT PRIMARY KEY, name VARCHAR(40) NOT NULL, region INT CHECK region < 7);
CREATE TABLE purchase (
    id INT PRIMARY KEY, customer INT REFERENCES customer (id), amount DECIMAL(10, 2), placed DATE);
CREATE INDEX by_date ON purchase (placed);
INSERT INTO customer SELECT x, 'customer ' || x, MOD(x, 7) FROM SYSTEM_RANGE(1, 200);
INSERT INTO purchase SELECT x, MOD(x * 31, 200) + 1, MOD(x * 7919, 10000) / 100.0,
    DATEADD(DAY, MOD(x, 365), DATE '2020-01-01') FROM SYSTEM_RANGE(1, 2000);
SELECT region, COUNT(*), SUM(amount), MAX(placed) FROM customer c JOIN purchase p ON p.customer = c.id
    GROUP BY region HAVING COUNT(*) > 10 ORDER BY region;
SET AUTOCOMMIT OFF;
DELETE FROM purchase WHERE amount < 20;
ROLLBACK;
UPDATE purchase SET amount = amount * 2 WHERE placed BETWEEN DATE '2020-03-01' AND DATE '2020-03-31';
COMMIT;
CREATE VIEW spending AS SELECT customer, SUM(amount) AS total FROM purchase GROUP BY customer;
SELECT customer, total, RANK() OVER (ORDER BY total DESC) FROM spending ORDER BY total DESC, customer LIMIT 5;
SELECT UPPER(name) FROM customer WHERE name LIKE '%19_' AND id IN (SELECT customer FROM purchase WHERE amount > 95)
    ORDER BY id;
WITH RECURSIVE powers (n, p) AS (SELECT 0, 1 UNION ALL SELECT n + 1, p * 3 FROM powers WHERE n < 8)
    SELECT n, p FROM powers;
