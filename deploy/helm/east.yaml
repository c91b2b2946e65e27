# Values for a site whose database is behind a name: a shared proxy, and the link from west.
settings:
  site: east
  backend:
    address: db.east.example:3306
    user: bdr
    password_file: /secrets/bdr/east
    tls: {ca: /secrets/database-ca/ca.crt}

proxy:
  settings:
    tls: {certificate: /secrets/proxy-tls/tls.crt, key: /secrets/proxy-tls/tls.key}
    accounts:
      - {user: app, password_file: /secrets/app-database/password}

links:
  settings:
    links:
      - {site: west, address: 'db.west.example:3306', user: bdr, password_file: /secrets/bdr/west}

serviceMonitor:
  enabled: true
