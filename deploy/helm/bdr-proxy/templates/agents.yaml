{{- $agents := .Values.agents }}
{{- $names := list }}
{{- range $agents.servers }}
{{- $server := regexReplaceAll "[^a-z0-9]+" (lower .name) "-" | trunc 63 | trimAll "-" }}
{{- if has $server $names }}
{{- fail (printf "two of agents.servers would both be named %s" $server) }}
{{- end }}
{{- $names = append $names $server }}
{{- $name := printf "%s-agent-%s" (include "bdr.name" $) $server }}
{{- /* A StatefulSet's name and a revision's hash must fit a label. */}}
{{- if gt (len $name) 52 }}
{{- $name = printf "%s-%s" (trunc 45 $name) (sha256sum $name | trunc 6) }}
{{- end }}
{{- $settings := list $agents.settings .settings (dict "agent" (dict "server" .name)) }}
{{- include "bdr.workload" (dict "root" $ "component" "agent" "name" $name "server" $server "replicas" 1 "settings" $settings "pod" (list $agents.pod .pod)) }}
{{- end }}
{{- if $agents.servers }}
{{- include "bdr.disruptionBudget" (dict "root" $ "component" "agent") }}
{{- end }}
