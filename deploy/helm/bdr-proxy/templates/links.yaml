{{- with .Values.links }}
{{- if .settings.links }}
{{- $name := printf "%s-links" (include "bdr.name" $) }}
{{- include "bdr.workload" (dict "root" $ "component" "links" "name" $name "replicas" .replicas "settings" (list .settings) "pod" (list .pod)) }}
{{- include "bdr.disruptionBudget" (dict "root" $ "component" "links") }}
{{- end }}
{{- end }}
