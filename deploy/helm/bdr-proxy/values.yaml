# One release serves one site. Each `settings` holds keys of bdr-proxy's own settings file, and a component's are merged
# over the shared ones. The chart sets listen, http and scratch.
#
# Wherever a setting names a file, /secrets/NAME/KEY is the key KEY of the Secret NAME in the release's namespace.
# A pod mounts the Secrets that its own settings name, and no others.
settings: {}
#  site: east
#  backend:
#    address: db.east.example:3306
#    user: bdr
#    password_file: /secrets/bdr/password

image:
  # Where you have pushed the image.
  repository: bdr-proxy
  # The chart's appVersion if empty.
  tag: ''
  pullPolicy: IfNotPresent
  pullSecrets: []

# For every pod. A component, or one of agents.servers, may give any of these a value of its own.
pod:
  annotations: {}
  labels: {}
  # More variables, such as a secretKeyRef for a ${NAME} in a plugin's config.
  env: []
  # text or json.
  logFormat: json
  nodeSelector: {}
  tolerations: []
  affinity: {}
  priorityClassName: ''
  # The heap may grow to half of the memory limit.
  resources:
    requests: {cpu: 100m, memory: 192Mi}
    limits: {memory: 512Mi}
  securityContext:
    runAsNonRoot: true
    runAsUser: 65532
    runAsGroup: 65532
    fsGroup: 65532
    seccompProfile: {type: RuntimeDefault}
  # More volumes, such as for a plugin's jar.
  volumes: []
  volumeMounts: []

proxy:
  enabled: true
  replicas: 2
  # Such as tls, accounts and limits.
  settings: {}
  service:
    type: ClusterIP
    port: 3306
    annotations: {}
  pod: {}

# Runs if its settings list a link. One pod runs each link, and the others stand by.
links:
  replicas: 2
  settings:
    links: []
  pod:
    resources:
      # Scratch files need room for the largest transaction.
      requests: {cpu: 500m, memory: 512Mi, ephemeral-storage: 2Gi}
      limits: {memory: 1Gi}

# One pod for each database server. They need consul in the settings.
agents:
  # Such as the agents' own account under backend.
  settings: {}
  # Each has a name, as in the cluster document, and may have settings and pod of its own.
  servers: []
  pod: {}

# At most one pod of a component is evicted at a time.
disruptionBudget:
  enabled: true

# Needs the Prometheus Operator.
serviceMonitor:
  enabled: false
  interval: 15s
  labels: {}
