{{- with .Values.proxy }}
{{- if .enabled }}
{{- $name := printf "%s-proxy" (include "bdr.name" $) }}
{{- $settings := list .settings (dict "listen" "0.0.0.0:6033") }}
{{- include "bdr.workload" (dict "root" $ "component" "proxy" "name" $name "replicas" .replicas "settings" $settings "pod" (list .pod)) }}
{{- include "bdr.disruptionBudget" (dict "root" $ "component" "proxy") }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  labels:
    {{- include "bdr.labels" $ | nindent 4 }}
    app.kubernetes.io/component: proxy
  annotations: {{ toJson .service.annotations }}
spec:
  type: {{ .service.type }}
  selector:
    {{- include "bdr.selector" $ | nindent 4 }}
    app.kubernetes.io/component: proxy
  ports:
    - {name: mysql, port: {{ .service.port }}, targetPort: mysql}
{{- end }}
{{- end }}
