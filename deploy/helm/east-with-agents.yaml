# Values for a site whose agents elect its master through Consul.
settings:
  site: east
  backend: {user: bdr, password_file: /secrets/bdr/east}
  consul:
    addresses: ['https://consul.east.example:8501']
    kv_prefix: bdr
    cluster: shop
    token_file: /secrets/consul/token
    tls: {ca: /secrets/consul/ca.crt}

agents:
  settings:
    backend: {user: bdr_agent, password_file: /secrets/bdr-agent/password}
    agent: {automaster: true}
  # Each on the node of its server.
  servers:
    - name: e1
      pod:
        nodeSelector: {kubernetes.io/hostname: database-1}
    - name: e2
      pod:
        nodeSelector: {kubernetes.io/hostname: database-2}
