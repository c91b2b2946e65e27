# An application with bdr-proxy as a native sidecar. For your own Deployment, take the ConfigMap, the init container
# and its three volumes. The Secret bdr holds the service account's password.
apiVersion: v1
kind: ConfigMap
metadata:
  name: bdr-proxy
data:
  bdr-proxy.yaml: |
    site: east
    listen: 127.0.0.1:6033
    http: 0.0.0.0:6080
    backend:
      address: db.east.example:3306
      user: bdr
      password_file: /secrets/bdr/password
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  replicas: 2
  selector:
    matchLabels: {app: shop}
  template:
    metadata:
      labels: {app: shop}
    spec:
      initContainers:
        - name: bdr-proxy
          image: bdr-proxy:0.1.0-SNAPSHOT
          # This makes it a sidecar: it starts before the application, and is stopped after it.
          restartPolicy: Always
          env:
            - {name: BDR_LOG_FORMAT, value: json}
          ports:
            - {name: bdr-http, containerPort: 6080}
          # No readiness probe, and no probe of /readyz: a database outage must not take every pod out of service.
          startupProbe:
            httpGet: {path: /livez, port: 6080}
            periodSeconds: 1
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /livez, port: 6080}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 50m, memory: 128Mi}
            limits: {memory: 256Mi}
          securityContext:
            runAsNonRoot: true
            runAsUser: 65532
            runAsGroup: 65532
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
          volumeMounts:
            - {name: bdr-settings, mountPath: /etc/bdr-proxy, readOnly: true}
            - {name: bdr-password, mountPath: /secrets/bdr, readOnly: true}
            - {name: bdr-scratch, mountPath: /tmp}
      containers:
        - name: shop
          image: shop:1.0
          env:
            - {name: DATABASE_HOST, value: 127.0.0.1}
            - {name: DATABASE_PORT, value: '6033'}
          securityContext:
            runAsNonRoot: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
            seccompProfile: {type: RuntimeDefault}
      volumes:
        - {name: bdr-settings, configMap: {name: bdr-proxy}}
        - {name: bdr-password, secret: {secretName: bdr}}
        - {name: bdr-scratch, emptyDir: {}}
