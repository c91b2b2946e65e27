// Arguments: host, port, user, password, schema. The site's role is primary.
const assert = require('node:assert/strict');
const { Readable } = require('node:stream');
const mysql = require('mysql2/promise');

const [host, port, user, password, database] = process.argv.slice(2);
const login = { host, port: Number(port), user, password, database, multipleStatements: true };

async function exercise(table, options) {
  const pool = mysql.createPool({ ...login, ...options, connectionLimit: 4 });
  await pool.query(`CREATE TABLE ${table} (id INT PRIMARY KEY, name VARCHAR(40), data LONGBLOB) CHARSET utf8mb4`);
  const data = Buffer.alloc(100_000, 0xfe);
  await Promise.all(Array.from({ length: 20 }, (_, id) =>
    pool.execute(`INSERT INTO ${table} VALUES (?, ?, ?)`, [id, `Zoë 🛒 ${id}`, data])));
  const [rows] = await pool.execute(`SELECT * FROM ${table} WHERE id = ?`, [7]);
  assert.deepEqual(rows, [{ id: 7, name: 'Zoë 🛒 7', data }]);

  const connection = await pool.getConnection();
  const [[[first], [second]]] = await connection.query('SELECT CONNECTION_ID() AS id; SELECT 2 AS two');
  assert.equal(Number(first.id), connection.threadId);
  assert.equal(second.two, 2);

  await connection.beginTransaction();
  await connection.query(`DELETE FROM ${table}`);
  await assert.rejects(connection.query(`DO 1; DROP TABLE ${table}`), { errno: 8263, sqlState: 'HY000' });
  await assert.rejects(connection.execute(`ALTER TABLE ${table} DROP COLUMN name`), { errno: 8263 });
  await connection.rollback();

  await connection.query({
    sql: `LOAD DATA LOCAL INFILE 'stream' INTO TABLE ${table} (id, name)`,
    infileStreamFactory: () => Readable.from([Buffer.from('20\tDROP TABLE t\n')]),
  });
  await connection.changeUser({ user, password, database });
  assert.deepEqual((await connection.query(`SELECT COUNT(*) AS n FROM ${table}`))[0], [{ n: 21 }]);
  assert.deepEqual((await connection.execute('ADMIN SHOW BDR ROLE'))[0], [{ BDR_ROLE: 'primary' }]);
  connection.release();
  await pool.end();
  console.log(`${table} passed`);
}

(async () => {
  await exercise('plain', {});
  await exercise('encrypted', { ssl: { rejectUnauthorized: false } });
  await exercise('compressed', { compress: true });
})().catch((failure) => {
  console.error(failure);
  process.exit(1);
});
