{{- $agents := .Values.agents }}
{{- $names := list }}
{{- range $agents.servers }}
{{- $server := regexReplaceAll "[^a-z0-9]+" (lower .name) "-" | trunc 63 | trimAll "-" }}
{{- if has $server $names }}
{{- fail (printf "two of agents.servers would both be named %s" $server) }}
{{- end }}
{{- $names = append $names $server }}
{{- $name := printf "%s-agent-%s" (include "bdr.name" $) $server }}
{{- $settings := list $agents.settings .settings (dict "agent" (dict "server" .name)) }}
{{- include "bdr.workload" (dict "root" $ "component" "agent" "name" $name "server" $server "replicas" 1 "settings" $settings "pod" (list $agents.pod .pod)) }}
{{- end }}
{{- if $agents.servers }}
{{- include "bdr.disruptionBudget" (dict "root" $ "component" "agent") }}
{{- end }}
