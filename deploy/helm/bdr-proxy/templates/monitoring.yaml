# Apart from the proxy's Service, which may be public: these endpoints have no login.
apiVersion: v1
kind: Service
metadata:
  name: {{ include "bdr.name" . }}-http
  labels:
    {{- include "bdr.labels" . | nindent 4 }}
    app.kubernetes.io/component: http
spec:
  clusterIP: None
  # A pod that is not ready is the one to look at.
  publishNotReadyAddresses: true
  selector:
    {{- include "bdr.selector" . | nindent 4 }}
  ports:
    - {name: http, port: 6080, targetPort: http}
{{- with .Values.serviceMonitor }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "bdr.name" $ }}
  labels:
    {{- include "bdr.labels" $ | nindent 4 }}
    {{- with .labels }}
    {{- toYaml . | nindent 4 }}
    {{- end }}
spec:
  selector:
    matchLabels:
      {{- include "bdr.selector" $ | nindent 6 }}
      app.kubernetes.io/component: http
  podTargetLabels: [app.kubernetes.io/component]
  endpoints:
    - {port: http, path: /metrics, interval: {{ .interval }}}
{{- end }}
{{- end }}
