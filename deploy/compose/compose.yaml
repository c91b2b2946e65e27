# Two linked sites to try bdr-proxy on; docs/install.md has the steps. The passwords go into SQL, so keep quotes and
# backslashes out of them.
name: bdr-proxy

x-database: &database
  image: mysql:8.4
  environment:
    MYSQL_ROOT_PASSWORD: ${MYSQL_ROOT_PASSWORD:?choose a password for root}
  configs:
    - {source: database-options, target: /etc/mysql/conf.d/bdr.cnf}
    - {source: first-statements, target: /docker-entrypoint-initdb.d/bdr.sql}

x-proxy: &proxy
  image: bdr-proxy:0.1.0-SNAPSHOT
  pull_policy: never
  read_only: true
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']
  mem_limit: 1g
  stop_grace_period: 30s
  # Native libraries are unpacked there.
  tmpfs: ['/tmp:exec,mode=1777']
  volumes: ['./site.yaml:/etc/bdr-proxy/bdr-proxy.yaml:ro']

# No proxy waits for its database here: it does so by itself.
services:
  east-db:
    <<: *database
    command: [--server-id=1, --auto-increment-offset=1]
  west-db:
    <<: *database
    command: [--server-id=2, --auto-increment-offset=2]
  east:
    <<: *proxy
    environment: {SITE: east, OTHER_SITE: west, BDR_PASSWORD: '${BDR_PASSWORD:?choose a password for bdr}'}
    ports: ['127.0.0.1:6033:6033', '127.0.0.1:6080:6080']
  west:
    <<: *proxy
    environment: {SITE: west, OTHER_SITE: east, BDR_PASSWORD: '${BDR_PASSWORD:?choose a password for bdr}'}
    ports: ['127.0.0.1:6034:6033', '127.0.0.1:6081:6080']

configs:
  database-options:
    content: |
      [mysqld]
      gtid-mode=ON
      enforce-gtid-consistency=ON
      binlog-row-metadata=FULL
      auto-increment-increment=2
      log-bin-trust-function-creators=ON
  first-statements:
    content: |
      SET sql_log_bin = 0;
      CREATE USER bdr IDENTIFIED BY '${BDR_PASSWORD:?choose a password for bdr}';
      GRANT SELECT, INSERT, UPDATE, DELETE, CREATE, DROP, INDEX, ALTER, CREATE VIEW, CREATE ROUTINE, ALTER ROUTINE,
        TRIGGER, REFERENCES, EXECUTE, CREATE TEMPORARY TABLES, PROCESS, REPLICATION SLAVE, REPLICATION CLIENT,
        REPLICATION_APPLIER, SET_ANY_DEFINER, ALLOW_NONEXISTENT_DEFINER, SYSTEM_USER ON *.* TO bdr;
