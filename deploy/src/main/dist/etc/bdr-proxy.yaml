# One site's settings; docs/settings.md has every key. `bdr-proxy check --config FILE` says what the server still needs.
site: east

# Where applications connect. 0.0.0.0 takes them from other hosts too.
listen: 127.0.0.1:6033

# Probes, metrics and the status page. They have no login, so keep them private.
http: 127.0.0.1:6080

backend:
  address: db.east.example:3306
  user: bdr
  # Relative to this file, and read at each login, so that a new password needs no restart.
  password_file: bdr.password
#  tls: {ca: database-ca.pem}

# The certificate that clients see. Without it, the proxy makes its own.
#tls: {certificate: tls.crt, key: tls.key}

# The accounts whose sessions move to a new master, instead of being closed.
#accounts:
#  - {user: app, password_file: app.password}

# The sites whose changes this process applies to its own.
#links:
#  - {site: west, address: 'db.west.example:3306', user: bdr, password_file: west.password}
